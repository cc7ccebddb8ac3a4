import type { BatchItem, CommandBus } from '@keelq/core';
import { Handles, HandlesBatch, InjectBus } from '@keelq/nestjs';
import { Injectable, Logger } from '@nestjs/common';
import { RecordMail, ReportMail, SendWelcome } from './commands.js';

@Injectable()
export class Mailer {
  private readonly logger = new Logger(Mailer.name);
  sentToday = 0;

  constructor(@InjectBus() private readonly bus: CommandBus) {}

  @Handles(SendWelcome)
  async sendWelcome({ email }: { email: string }): Promise<void> {
    this.logger.log(`Welcome, ${email}`);
    await this.bus.dispatch(RecordMail({ to: email, sentAt: new Date() }));
  }

  @HandlesBatch(RecordMail, { maxSize: 100 })
  record(items: BatchItem<{ to: string; sentAt: Date }>[]): void {
    this.sentToday += items.length;
    this.logger.log(`Recorded ${items.length}`);
  }

  @Handles(ReportMail)
  report(): void {
    this.logger.log(`Sent since the last report: ${this.sentToday}`);
    this.sentToday = 0;
  }
}

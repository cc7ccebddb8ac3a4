import type { CommandBus } from '@keelq/core';
import { InjectBus } from '@keelq/nestjs';
import { BadRequestException, Body, Controller, Post } from '@nestjs/common';
import { SendWelcome } from './commands.js';

export class SignupDto {
  email!: string;
  password!: string;
}

@Controller('signups')
export class SignupController {
  constructor(@InjectBus() private readonly bus: CommandBus) {}

  @Post()
  async signUp(@Body() signup: SignupDto): Promise<{ id: string }> {
    // The schema has no password, so none is stored.
    const sent = await this.bus.tryDispatch(SendWelcome(signup));
    if (sent.ok) return { id: sent.receipt.id };
    const isInvalid = 'code' in sent.error && sent.error.code === 'KEELQ_INVALID_PAYLOAD';
    throw isInvalid ? new BadRequestException(sent.error.message) : sent.error;
  }
}

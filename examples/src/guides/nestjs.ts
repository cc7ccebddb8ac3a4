import { type CommandBus, defineCommand } from '@keelq/core';
import { Handles, InjectBus, KeelqModule } from '@keelq/nestjs';
import { createRedisRepository } from '@keelq/redis-repo';
import { Injectable, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';

const SendEmail = defineCommand<{ to: string }>('send-email');

@Injectable()
class Mailer {
  constructor(@InjectBus() private readonly bus: CommandBus) {}

  invite(to: string) {
    return this.bus.request(SendEmail({ to }));
  }

  @Handles(SendEmail)
  send({ to }: { to: string }) {
    console.log(`Mailing ${to}`);
  }
}

const repository = createRedisRepository({ url: process.env.REDIS_URL });

@Module({ imports: [KeelqModule.forRoot({ repository, worker: { concurrency: 50 } })], providers: [Mailer] })
class AppModule {}

const app = await NestFactory.createApplicationContext(AppModule, { logger: ['error'] });
app.enableShutdownHooks();
await app.get(Mailer).invite('ada@example.com'); // => Mailing ada@example.com
await app.close();

import { KeelqModule } from '@keelq/nestjs';
import { createRedisRepository } from '@keelq/redis-repo';
import { Module } from '@nestjs/common';
import { dailyReport } from './commands.js';
import { Mailer } from './mailer.js';
import { SignupController } from './signup.controller.js';

@Module({
  imports: [
    KeelqModule.forRootAsync({
      useFactory: () => ({
        repository: createRedisRepository({ url: process.env.REDIS_URL ?? 'redis://localhost:6379' }),
        worker: process.env.ROLE === 'web' ? false : { concurrency: 100 },
      }),
    }),
    KeelqModule.forFeature({ schedules: [dailyReport] }),
  ],
  controllers: [SignupController],
  providers: [Mailer],
})
export class AppModule {}

import type { TestBus } from '@keelq/core/testing';
import { KEELQ_BUS } from '@keelq/nestjs';
import { useTestBus } from '@keelq/nestjs/testing';
import { Test } from '@nestjs/testing';
import { AppModule } from './app.module.js';
import { Mailer } from './mailer.js';
import { SignupController, SignupDto } from './signup.controller.js';

test('a signup is welcomed and recorded, and its password is not stored', async () => {
  const app = await (await useTestBus(Test.createTestingModule({ imports: [AppModule] })).compile()).init();
  const bus = app.get<TestBus>(KEELQ_BUS);
  await app.get(SignupController).signUp(Object.assign(new SignupDto(), { email: 'ada@example.com', password: 'x' }));
  expect(bus.dispatched().map(({ payload }) => payload)).toEqual([{ email: 'ada@example.com' }]);
  await bus.drain();
  expect(app.get(Mailer).sentToday).toBe(1);
  await app.close();
});

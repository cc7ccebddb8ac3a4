// send.ts
import { createCommandBus } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';
import { SendEmail } from './commands.js';

const bus = createCommandBus({ repository: createRedisRepository({ url: process.env.REDIS_URL }) });
const { id } = await bus.dispatch(SendEmail({ to: 'ada@example.com' }));
console.log(`Dispatched ${id}`);

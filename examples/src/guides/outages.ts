import { createCommandBus, defineCommand } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';
import { createSqliteRepository } from '@keelq/sql-repo';

const SendEmail = defineCommand<{ to: string }>('send-email');
const repository = createRedisRepository({ url: process.env.REDIS_URL });
const database = createSqliteRepository({ path: 'data/parked.db' });
const bus = createCommandBus({ repository, fallback: database });

const { route } = await bus.dispatch(SendEmail({ to: 'ada@example.com' }));
// While Redis is down, the route is 'database'.
console.log(route); // => queue

await repository.close();
await database.close();

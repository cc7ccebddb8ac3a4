// Relays the outbox until it is killed.
import { createCommandBus } from '@keelq/core';
import { createPostgresRepository } from '@keelq/postgres-repo';
import { createRedisRepository } from '@keelq/redis-repo';

const [redisUrl, postgresUrl] = process.argv.slice(2) as [string, string];
createCommandBus({
  repository: createRedisRepository({ url: redisUrl }),
  outbox: createPostgresRepository({ url: postgresUrl }),
});
setInterval(() => {}, 60_000);
console.log('started');

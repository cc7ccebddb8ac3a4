import { createCommandBus, defineCommand } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';

// `next build` imports each route, on a machine that has no REDIS_URL.
const bus = createCommandBus({ repository: createRedisRepository({ url: process.env.REDIS_URL }) });
const Greet = defineCommand('greet');

export async function POST() {
  return Response.json(await bus.dispatch(Greet({ at: new Date() })));
}

import { testQueueRepository } from '@keelq/core/testing';
import { createRedisRepository } from '@keelq/redis-repo';
import { createResilientCluster } from '@keelq/resilient-client';
import { startCluster } from '@keelq/testkit';
import { afterAll, describe, test } from 'vitest';

const cluster = await startCluster({ shards: 2 });
// No thread can be given a function, so the workers start none, which would take longer than most of the cases.
const client = createResilientCluster({
  rootNodes: cluster.nodes.map(({ url }) => ({ url })),
  defaults: { socket: { reconnectStrategy: () => 20 } },
});
// The cases run side by side, and the repository of each listens to this client.
client.setMaxListeners(50);
await client.connect();
afterAll(async () => {
  client.destroy();
  await cluster.close();
});

let prefixes = 0;

describe.concurrent('the Redis repository on a cluster', () => {
  testQueueRepository({ test, create: () => createRedisRepository({ client, prefix: `p${prefixes++}` }) });
});

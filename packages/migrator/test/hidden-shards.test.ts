import { findLeftovers, migrate } from '@keelq/migrator';
import { startRedis } from '@keelq/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { imitate, shardsBehindOneAddress } from '../../redis-repo/test/managed/imitation.js';
import { drainPayloads, json, range, seed } from './backlog.js';

test('keys, fields and their twins move on a service that has shards behind one address', async () => {
  const server = await startRedis();
  onTestFinished(() => server.close());
  const { port, close } = await imitate(server, shardsBehindOneAddress);
  onTestFinished(close);
  const url = `redis://127.0.0.1:${port}`;
  await seed(server, range(5));
  await server.call('HSET', 'command:pending', ...range(4, 3).flatMap((n) => [n, json(n)]));

  expect(await findLeftovers({ url })).toMatchObject({ oldKeys: 5, foreignFields: 4 });
  expect(await migrate({ url })).toMatchObject({ moved: 7, skippedBecause: { duplicate: 2 } });
  expect(await drainPayloads(url)).toEqual(range(7));
  expect(await server.call('KEYS', 'command:pending*')).toEqual([]);
});

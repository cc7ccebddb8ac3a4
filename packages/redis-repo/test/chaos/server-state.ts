// What the server holds, read with plain commands.
import type { RedisServer } from '@keelq/testkit';
import type { Evidence, FeatureEvidence } from './evidence.js';

/** The keys that a queue with no unfinished command still has. Any other is a leak. */
const LASTING = [
  ...['queues', 'meta', 'notes', 'expiries', 'senders', 'history', 'activity'],
  // The workers are still there.
  ...['workers', 'presence', 'leases', 'holdings', 'offers', 'alarm', 'declarations'],
  // Failed and kept commands.
  ...['failed', 'failures', 'groups', 'runs', 'completed', 'results', 'kept', 'retention'],
];

export async function countPending(redis: RedisServer): Promise<number> {
  const keys = await redis.call<string[]>('KEYS', '*:pending');
  const counts = await Promise.all(keys.map((key) => redis.call<number>('HLEN', key)));
  return counts.reduce((sum, count) => sum + count, 0);
}

export async function readLeftovers(redis: RedisServer): Promise<string[]> {
  return (await redis.call<string[]>('KEYS', '*')).filter(
    (key) => !LASTING.includes(key.slice(key.lastIndexOf(':') + 1)),
  );
}

export async function readServer(
  redis: RedisServer,
): Promise<Pick<Evidence, 'failed' | 'pending'> & Pick<FeatureEvidence, 'leftovers' | 'quotesKept'>> {
  const failed = new Map<string, string>();
  for (const key of await redis.call<string[]>('KEYS', '*:failed')) {
    const fields = await redis.call<string[]>('HGETALL', key);
    for (let at = 0; at < fields.length; at += 2) failed.set(fields[at] as string, fields[at + 1] as string);
  }
  const hashes = await redis.call<string[]>('KEYS', '*:pending');
  return {
    failed,
    pending: (await Promise.all(hashes.map((key) => redis.call<string[]>('HKEYS', key)))).flat(),
    leftovers: await readLeftovers(redis),
    quotesKept: await redis.call<number>('HLEN', 'command:{quotes}:completed'),
  };
}

/**
 * What a queue with no commands, workers or rules may still have on the server. None of it grows with the number of
 * commands that have passed through: each is of a fixed size, is trimmed to a span of time, or expires.
 */
const BOOKKEEPING = new Set([
  'meta',
  'queues',
  'history',
  'activity',
  'notes',
  'expiries',
  'retention',
  'timers',
  'alarm',
  'windows',
  'senders',
]);

/** The other keys under a prefix, each with what it holds. */
export async function leftovers(server, prefix) {
  const found = {};
  for (const key of await server.call('KEYS', `${prefix}:*`)) {
    if (BOOKKEEPING.has(key.split(':').at(-1))) continue;
    const read = { hash: ['HGETALL'], zset: ['ZRANGE', '0', '-1'], list: ['LRANGE', '0', '-1'] };
    const [command, ...rest] = read[await server.call('TYPE', key)] ?? ['TYPE'];
    found[key] = await server.call(command, key, ...rest);
  }
  return found;
}

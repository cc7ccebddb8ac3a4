/* A server's keys as plain data, which any version of Redis or Valkey can load. Each character stands for one byte. */

const TYPES = {
  hash: { read: (key) => ['HGETALL', key], write: 'HSET', width: 2 },
  list: { read: (key) => ['LRANGE', key, 0, -1], write: 'RPUSH', width: 1 },
  set: { read: (key) => ['SMEMBERS', key], write: 'SADD', width: 1 },
  string: { read: (key) => ['MGET', key], write: 'SET', width: 1 },
  zset: { read: (key) => ['ZRANGE', key, 0, -1, 'WITHSCORES'], write: 'ZADD', width: 2 },
};

export async function dump(server) {
  const keys = {};
  for (const key of (await server.call('KEYS', '*')).sort()) {
    // What has a TTL only wakes a client that is waiting.
    if ((await server.call('PTTL', key)) >= 0) continue;
    const type = await server.call('TYPE', key);
    if (!TYPES[type]) throw new Error(`${key} is of the type ${type}, which a dump cannot hold`);
    const { read, width } = TYPES[type];
    const words = (await server.callBuffer(...read(key))).map((word) => word.toString('latin1'));
    const rows = Array.from({ length: words.length / width }, (_, row) => words.slice(row * width, (row + 1) * width));
    // The order of a hash or a set can change from one read to the next.
    keys[key] = { type, rows: type === 'hash' || type === 'set' ? rows.sort() : rows };
  }
  return keys;
}

export async function load(server, keys) {
  for (const [key, { type, rows }] of Object.entries(keys)) {
    const words = rows.flatMap((row) => (type === 'zset' ? row.toReversed() : row));
    await server.call(TYPES[type].write, key, ...words.map((word) => Buffer.from(word, 'latin1')));
  }
}

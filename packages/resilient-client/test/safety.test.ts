import { isSafeToRepeat } from '@keelq/resilient-client';
import { type RedisServer, startRedis } from '@keelq/testkit';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';

/**
 * The forms of each write that the table may call safe, beside forms that it must not. `a|b` is a choice, `_` is
 * nothing, `n` is a small integer, and each type has two keys: `s` string, `l` list, `h` hash, `t` set, `z` sorted set,
 * `x` stream, `g` geo set and `p` HyperLogLog.
 */
const WRITES = {
  SET: 's1|new a|b _|_|NX|XX|xx|GET _|EX,900|KEEPTTL|PXAT,99999999999999',
  SETEX: 's1|new 900 a',
  PSETEX: 's1|new 900000 a',
  SETRANGE: 's1|new 0|3 ab',
  MSET: 's1 a new b',
  MSETEX: '2 s1|new NX new2 b _|_|NX|XX _|EX,900',
  GETEX: 's1|new _|PERSIST|EX,900|PXAT,1',
  DEL: 's1|new l1',
  UNLINK: 's1|new l1',
  COPY: 's1|l1 s2|new _|REPLACE',
  RESTORE: 's1|new 0 DUMPED _|REPLACE',
  PERSIST: 's1|s2',
  EXPIRE: 's1|s2 900|0 _|_|NX|XX|GT|LT',
  PEXPIRE: 's1|s2 900000|0',
  EXPIREAT: 's1|s2 99999999999|1 _|_|GT',
  PEXPIREAT: 's1|s2 99999999999999|1',
  HSET: 'h1|new a|q v',
  HMSET: 'h1|new a|q v',
  HDEL: 'h1 a|q b',
  HSETEX: 'h1 _|_|FNX|FXX _|EX,900 FIELDS 1 a|q v',
  HGETEX: 'h1 _|PERSIST|EX,900|EX,0|EXAT,1 FIELDS 1 a',
  HEXPIRE: 'h1 900|0 _|NX FIELDS 1 a',
  HPEXPIRE: 'h1 900000|0 FIELDS 1 a',
  HEXPIREAT: 'h1 9999999999|1 FIELDS 1 a',
  HPEXPIREAT: 'h1 9999999999999|1 FIELDS 1 a',
  HPERSIST: 'h1 FIELDS 1 a',
  LSET: 'l1 0|1|-1 q',
  LREM: 'l1 0|0|1|-1 a',
  LTRIM: 'l1 0|n -1|n',
  SADD: 't1|new a|q',
  SREM: 't1 a|q',
  SUNIONSTORE: 't1|t2|new t1 t2',
  SINTERSTORE: 't1|t2|new t1 t2',
  SDIFFSTORE: 't1|t2|new|s1 t1 t2',
  ZADD: 'z1|new _|NX|XX|GT|LT _|CH _|_|INCR|incr n a|q|INCR',
  ZREM: 'z1 a|q',
  ZREMRANGEBYSCORE: 'z1 n n',
  ZREMRANGEBYRANK: 'z1 0|n -1|n',
  ZUNIONSTORE: 'z1|z2|new|s1 2 z1 z2 _|WEIGHTS,2,3',
  ZINTERSTORE: 'z1|z2|new|s1 2 z1 z2',
  ZDIFFSTORE: 'z1|z2|new|s1 2 z1 z2',
  ZRANGESTORE: 'z1|z2|new z1 n -1',
  BITOP: 'XOR|AND|OR s1|new|l1 s1 s2',
  SORT: 'l1 ALPHA _|LIMIT,1,3 _|STORE,l1|STORE,new',
  PFADD: 'p1|new a|q',
  PFMERGE: 'p1|new p1 p2',
  GEOADD: 'g1|new _|NX|CH 13 38 a|q',
  GEORADIUS: 'g1 13 38 500 km _|_|STOREDIST,g1',
  GEORADIUSBYMEMBER: 'g1 a 500 km _|_|STOREDIST,g1',
  GEOSEARCHSTORE: 'g1|new|s1 g1 FROMLONLAT 13 38 BYRADIUS 500 km _|STOREDIST',
  XDEL: 'x1 1-1|9-9',
  XACK: 'x1 group 1-1|9-9',
  XTRIM: 'x1 MAXLEN|MINID _|= 0|1|2',
};

/** Their count or flag may differ on the repeat. docs/reference/resilient-client.md lists them. */
const REPLY_MAY_DIFFER =
  words(`DEL UNLINK PERSIST EXPIRE PEXPIRE EXPIREAT PEXPIREAT HSET HDEL HEXPIRE HPEXPIRE HEXPIREAT
  HPEXPIREAT HPERSIST LREM SADD SREM ZADD ZREM ZREMRANGEBYSCORE ZREMRANGEBYRANK PFADD GEOADD XDEL XACK XTRIM`);

/** No write flag, and safe in at least this form. */
const HARMLESS = `ACL WHOAMI,CLIENT LIST,CLUSTER INFO,COMMAND,CONFIG GET,ECHO,FUNCTION LIST,INFO,LASTSAVE,MEMORY USAGE,
  MODULE LIST,OBJECT,PING,PUBSUB,ROLE,SCRIPT LOAD,SELECT,SLOWLOG GET,TIME,UNWATCH,WATCH,XINFO`
  .split(',')
  .map(words);

const NEVER =
  words(`APPEND ARDEL ARDELRANGE ARINSERT ARMSET ARRING ARSEEK ARSET ASKING AUTH BGREWRITEAOF BGSAVE BITFIELD
  BLMOVE BLMPOP BLPOP BRPOP BRPOPLPUSH BZMPOP BZPOPMAX BZPOPMIN COMMANDLOG DEBUG DECR DECRBY DELEX DELIFEQ DISCARD EVAL
  EVALSHA EXEC FAILOVER FCALL FLUSHALL FLUSHDB GETDEL GETSET HELLO HGETDEL HINCRBY HINCRBYFLOAT HOST: HOTKEYS HSETNX
  INCR INCRBY INCRBYFLOAT INCREX LATENCY LINSERT LMOVE LMPOP LPOP LPUSH LPUSHX MIGRATE MONITOR MOVE MSETNX MULTI
  PFDEBUG PFSELFTEST POST PSUBSCRIBE PSYNC PUBLISH PUNSUBSCRIBE QUIT READONLY READWRITE RENAME RENAMENX REPLCONF
  REPLICAOF RESET RESTORE-ASKING RPOP RPOPLPUSH RPUSH RPUSHX SAVE SETBIT SETNX SHUTDOWN SLAVEOF SMOVE SPOP SPUBLISH
  SSUBSCRIBE SUBSCRIBE SUNSUBSCRIBE SWAPDB SYNC TRIMSLOTS UNSUBSCRIBE VADD VREM VSETATTR WAIT WAITAOF XACKDEL XADD
  XAUTOCLAIM XCFGSET XCLAIM XDELEX XGROUP XIDMPRECORD XNACK XREADGROUP XSETID ZINCRBY ZMPOP ZPOPMAX ZPOPMIN
  ZREMRANGEBYLEX`);

const FILL = `
  redis.call('FLUSHDB')
  for i = 1, 2 do
    redis.call('SET', 's' .. i, ARGV[i])
    redis.call('RPUSH', 'l' .. i, 'a', unpack(ARGV))
    redis.call('RPUSH', 'l' .. i, 'a')
    redis.call('HSET', 'h' .. i, 'a', ARGV[i], 'b', 'c')
    redis.call('SADD', 't' .. i, unpack(ARGV, i * 2 - 1))
    redis.call('PFADD', 'p' .. i, ARGV[i])
    redis.call('GEOADD', 'g' .. i, 13, 38, 'a', 15, 37, 'b')
    for at = i, #ARGV do redis.call('ZADD', 'z' .. i, at, ARGV[at]) end
    for at = 1, 3 do redis.call('XADD', 'x' .. i, at .. '-1', 'f', ARGV[at]) end
  end
  redis.call('EXPIRE', 's2', 5000)
  redis.call('XGROUP', 'CREATE', 'x1', 'group', '0')`;

let server: RedisServer;
let commands: [string, number, string[]][];
beforeAll(async () => {
  // Redis 6.2 has DEBUG on, and does not start with the setting that later servers need for it.
  server = await startRedis({ args: ['--enable-debug-command', 'yes'] }).catch(() => startRedis());
  commands = await server.call('COMMAND');
});
afterAll(() => server.close());

function words(text: string) {
  return text.trim().split(/\s+/);
}

function formsOf(name: string) {
  const word = (choice) =>
    choice === 'n'
      ? fc.integer({ min: -4, max: 4 }).map((n) => [String(n)])
      : fc.constant(choice === '_' ? [] : choice.split(','));
  const parts = words(WRITES[name]).map((part) => fc.oneof(...part.split('|').map(word)));
  return fc.tuple(...parts).map((chosen) => [name, ...chosen.flat()]);
}

/** Runs a command twice on fresh data. The server's digest covers every value, and whether each key expires. */
async function runTwice(form: string[], values: string[]) {
  await server.call('EVAL', FILL, '0', ...values);
  await server.call('XREADGROUP', 'GROUP', 'group', 'reader', 'STREAMS', 'x1', '>');
  const args = await Promise.all(form.map((word) => (word === 'DUMPED' ? server.callBuffer('DUMP', 'l2') : word)));
  const run = () => [server.call(...args).catch((error) => ({ error: error.message })), server.call('DEBUG', 'DIGEST')];
  const [firstReply, firstState, secondReply, secondState] = await Promise.all([...run(), ...run()]);
  return { firstReply, firstState, secondReply, secondState };
}

test("every one of the server's commands is classified", () => {
  const unclassified = commands.filter(([lowerName, , flags]) => {
    const name = lowerName.toUpperCase();
    if (NEVER.includes(name)) return isSafeToRepeat([name, 'k']);
    if (name in WRITES) return false;
    const harmless = HARMLESS.find(([first]) => first === name);
    return (
      flags.includes('write') || !(harmless || flags.includes('readonly')) || !isSafeToRepeat(harmless ?? [name, 'k'])
    );
  });
  expect(commands.length).toBeGreaterThan(200);
  expect(unclassified.map(([name]) => name)).toEqual([]);
});

test.for(Object.keys(WRITES))('%s, where called safe, gives the same result when run twice', async (name, { skip }) => {
  if (!commands.some(([known]) => known.toUpperCase() === name)) skip();
  const values = fc.array(fc.constantFrom('a', 'b', 'c', 'd', 'e', 'f'), { minLength: 5, maxLength: 8 });
  let accepted = 0;
  const property = fc.asyncProperty(formsOf(name).filter(isSafeToRepeat), values, async (form, data) => {
    const { firstReply, firstState, secondReply, secondState } = await runTwice(form, data);
    if (!firstReply?.error) accepted++;
    expect(secondState).toBe(firstState);
    if (REPLY_MAY_DIFFER.includes(name)) expect(secondReply?.error).toBe(firstReply?.error);
    else expect(secondReply).toEqual(firstReply);
  });
  await fc.assert(property, { seed: 1, numRuns: /TRIM|RANK|^SET$|ZADD/.test(name) ? 60 : 12 });
  expect(accepted).toBeGreaterThan(0);
});

test.each([
  'SET new a NX',
  'SET s1 q GET',
  'GETEX s1 PXAT 1',
  'COPY s1 new',
  'ZADD z1 NX CH INCR 1 q',
  'LTRIM l1 1 -1',
  'LTRIM l1 0 -2',
  'LREM l1 1 a',
  'ZREMRANGEBYRANK z1 0 0',
  'ZUNIONSTORE z1 2 z1 z2',
  'SDIFFSTORE t2 t1 t2',
  'BITOP XOR s1 s1 s2',
  'SORT l1 ALPHA LIMIT 1 3 STORE l1',
])('%s is not safe, and the server shows why', async (line) => {
  const form = words(line);
  const { firstReply, firstState, secondReply, secondState } = await runTwice(form, ['a', 'b', 'c', 'd', 'e']);
  expect([secondReply, secondState]).not.toEqual([firstReply, firstState]);
  expect([form, form.map((word) => Buffer.from(word.toLowerCase()))].map(isSafeToRepeat)).toEqual([false, false]);
});

test('keys and values that look like options do not change the verdict', () => {
  const safe = ['SET NX GET', 'ZADD INCR 1 INCR', 'SORT STORE', 'HGETEX FIELDS FIELDS 1 a', 'XREAD STREAMS x 0'];
  const unsafe = ['COPY REPLACE REPLACE', 'XREAD STREAMS x $', 'SET k v IFEQ 1', 'CLIENT KILL ID 1', 'constructor'];
  expect([...safe, ...unsafe].filter((line) => isSafeToRepeat(words(line)))).toEqual(safe);
});

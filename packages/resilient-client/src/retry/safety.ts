import type { Args } from '../node-redis/members.js';
import { commandName } from './call.js';

/** Judges a command by the words after its name. */
type Rule = (words: string[]) => boolean;

const READS = `
  ARCOUNT ARGET ARGETRANGE ARGREP ARINFO ARLASTITEMS ARLEN ARMGET ARNEXT AROP ARSCAN BITCOUNT BITFIELD_RO BITPOS
  CLUSTERSCAN DBSIZE DIGEST DUMP EVALSHA_RO EVAL_RO EXISTS EXPIRETIME FCALL_RO GEODIST GEOHASH GEOPOS
  GEORADIUSBYMEMBER_RO GEORADIUS_RO GEOSEARCH GET GETBIT GETRANGE HEXISTS HEXPIRETIME HGET HGETALL HKEYS HLEN HMGET
  HPEXPIRETIME HPTTL HRANDFIELD HSCAN HSTRLEN HTTL HVALS KEYS LCS LINDEX LLEN LOLWUT LPOS LRANGE MGET OBJECT
  PEXPIRETIME PFCOUNT PTTL RANDOMKEY SCAN SCARD SDIFF SINTER SINTERCARD SISMEMBER SMEMBERS SMISMEMBER SORT_RO
  SRANDMEMBER SSCAN STRALGO STRLEN SUBSTR SUNION TOUCH TTL TYPE VCARD VDIM VEMB VGETATTR VINFO VISMEMBER VLINKS
  VRANDMEMBER VRANGE VSIM XINFO XLEN XPENDING XRANGE XREVRANGE ZCARD ZCOUNT ZDIFF ZINTER ZINTERCARD ZLEXCOUNT
  ZMSCORE ZRANDMEMBER ZRANGE ZRANGEBYLEX ZRANGEBYSCORE ZRANK ZREVRANGE ZREVRANGEBYLEX ZREVRANGEBYSCORE ZREVRANK
  ZSCAN ZSCORE ZUNION
  COMMAND ECHO INFO LASTSAVE PING PUBSUB ROLE SELECT TIME UNWATCH WATCH
  BF.EXISTS BF.MEXISTS FT.INFO FT.SEARCH JSON.GET JSON.MGET JSON.TYPE TS.GET TS.MGET TS.MRANGE TS.RANGE`;

const WRITES_SAFE_IN_ANY_FORM = `
  DEL EXPIRE EXPIREAT GEOADD HDEL HEXPIRE HEXPIREAT HMSET HPERSIST HPEXPIRE HPEXPIREAT HSET LSET MSET PERSIST
  PEXPIRE PEXPIREAT PFADD PFMERGE PSETEX SADD SETEX SETRANGE SINTERSTORE SREM SUNIONSTORE UNLINK XACK XDEL ZREM
  ZREMRANGEBYSCORE`;

const READ_NAMES = new Set(READS.trim().split(/\s+/));
const ALWAYS = new Set([...READ_NAMES, ...WRITES_SAFE_IN_ANY_FORM.trim().split(/\s+/)]);

// Options are matched against what is known to be safe, so one that a later server adds is not retried.
const isExpiry = (word: string): boolean => /^(EX|PX|EXAT|PXAT|KEEPTTL|\d+)$/i.test(word);
const has = (words: string[], option: RegExp): boolean => words.some((word) => option.test(word));
const subcommands =
  (names: RegExp): Rule =>
  ([subcommand = '']) =>
    names.test(subcommand);
const beforeFields = (words: string[]): string[] =>
  words.slice(
    1,
    words.findIndex((word, at) => at > 0 && /^FIELDS$/i.test(word)),
  );
/** An expiry that may lie in the past deletes the value, which the repeat could then not return. */
const keepsValue = (options: string[]): boolean => /^(|PERSIST|(EX|PX) [1-9]\d*)$/i.test(options.join(' '));
const storesApart: Rule = ([destination = '', ...sources]) => !sources.includes(destination);
const storesApartFromCounted: Rule = ([destination = '', count, ...rest]) =>
  !rest.slice(0, Number(count)).includes(destination);
const storesApartFromFirst: Rule = ([destination, source]) => destination !== source;
const storesNothing: Rule = (words) => !has(words.slice(1), /^STORE(DIST)?$/i);

const BY_ARGUMENTS = new Map<string, Rule>(
  Object.entries<Rule>({
    SET: (words) => words.slice(2).every((word) => isExpiry(word) || /^XX$/i.test(word)),
    MSETEX: ([count, ...rest]) => rest.slice(2 * Number(count)).every(isExpiry),
    HSETEX: (words) => beforeFields(words).every(isExpiry),
    GETEX: (words) => keepsValue(words.slice(1)),
    HGETEX: (words) => keepsValue(beforeFields(words)),
    COPY: (words) => has(words.slice(2), /^REPLACE$/i),
    RESTORE: (words) => has(words.slice(3), /^REPLACE$/i),
    ZADD: (words) => !/^((NX|XX|GT|LT|CH) )*INCR /i.test(words.slice(1, 8).join(' ')),
    LREM: ([, count]) => count === '0',
    // Both are safe only when what is kept is counted from one end.
    LTRIM: ([, start, stop]) => (start === '0' && Number(stop) >= -1) || (Number(start) < 0 && stop === '-1'),
    ZREMRANGEBYRANK: ([, start, stop]) => (start === '0' && Number(stop) < 0) || (Number(start) >= 0 && stop === '-1'),
    XTRIM: (words) => /^(MAXLEN|MINID) (= )?[\d-]+$/i.test(words.slice(1).join(' ')),
    // A repeat from "$" would skip the entries added in between.
    XREAD: (words) => !words.includes('$'),
    SDIFFSTORE: storesApart,
    BITOP: (words) => storesApart(words.slice(1)),
    ZDIFFSTORE: storesApartFromCounted,
    ZINTERSTORE: storesApartFromCounted,
    ZUNIONSTORE: storesApartFromCounted,
    ZRANGESTORE: storesApartFromFirst,
    GEOSEARCHSTORE: storesApartFromFirst,
    SORT: (words) => storesNothing(words) || (storesApart(words) && !has(words.slice(1), /^(BY|GET)$/i)),
    GEORADIUS: storesNothing,
    GEORADIUSBYMEMBER: storesNothing,
    ACL: subcommands(/^(CAT|GETUSER|LIST|USERS|WHOAMI)$/i),
    CLIENT: subcommands(/^(GETNAME|ID|INFO|LIST)$/i),
    CLUSTER: subcommands(/^(COUNTKEYSINSLOT|GETKEYSINSLOT|INFO|KEYSLOT|MYID|NODES|SHARDS|SLOTS)$/i),
    CONFIG: subcommands(/^GET$/i),
    FUNCTION: subcommands(/^(DUMP|LIST|STATS)$/i),
    MEMORY: subcommands(/^(DOCTOR|STATS|USAGE)$/i),
    MODULE: subcommands(/^LIST$/i),
    SCRIPT: subcommands(/^(EXISTS|LOAD)$/i),
    SLOWLOG: subcommands(/^(GET|LEN)$/i),
  }),
);

/** Whether running this command twice leaves the same data as once, with a reply that does not mislead. */
export function isSafeToRepeat(args: Args): boolean {
  const name = commandName(args);
  return ALWAYS.has(name) || (BY_ARGUMENTS.get(name)?.(args.slice(1).map(String)) ?? false);
}

export function readsOnly(name: string): boolean {
  return READ_NAMES.has(name) || name === 'XREAD';
}

import type { Leftovers } from '@keelq/migrator';
import type { ServerDescription } from '@keelq/redis-repo';
import type { DatabaseReport } from '../operations/database-report.js';
import { withoutPasswords } from '../operations/shown-text.js';
import { formatMs, plural } from './terminal/text.js';

const OLDEST_VERSION = '6.2';
const NEARLY_FULL = 0.9;
/** A relay moves an outbox's row within a second, so one this old has none. */
const UNRELAYED_MS = 10_000;

/** One line of `keelq doctor`. With `fail`, keelq cannot work safely. */
export interface Finding {
  readonly check: string;
  readonly status: 'ok' | 'warn' | 'fail';
  readonly detail: string;
  readonly fix?: string;
}

export function judgeServer(server: ServerDescription, allowEviction: boolean | undefined): Finding[] {
  const findings = [
    judgeVersion(server),
    judgeEviction(server, allowEviction),
    judgeMemory(server),
    judgePersistence(server),
  ];
  return findings.map((finding) =>
    server.node ? { ...finding, detail: `${server.node}: ${finding.detail}` } : finding,
  );
}

function untold(check: string, fix: string): Finding {
  return { check, status: 'warn', detail: 'The server does not say', fix };
}

function judgeVersion({ product, version, tooOld }: ServerDescription): Finding {
  const check = 'version';
  if (version === undefined) return untold(check, `Make sure that it is Redis ${OLDEST_VERSION} or later, or Valkey`);
  const detail = `${product === 'valkey' ? 'Valkey' : 'Redis'} ${version}`;
  if (!tooOld) return { check, status: 'ok', detail };
  return { check, status: 'fail', detail, fix: `Upgrade to Redis ${OLDEST_VERSION} or later, or to Valkey` };
}

function judgeEviction(
  { evictionPolicy, evictsAnyKey }: ServerDescription,
  allowEviction: boolean | undefined,
): Finding {
  const check = 'eviction';
  const fix = 'Set maxmemory-policy to noeviction or a volatile-* policy, in redis.conf or at your provider';
  if (evictionPolicy === undefined) return untold(check, fix);
  if (!evictsAnyKey && !evictionPolicy.startsWith('allkeys-'))
    return { check, status: 'ok', detail: `${evictionPolicy} never drops a command` };
  const detail = `${evictionPolicy} can drop the whole backlog at once${evictsAnyKey ? '' : ', as soon as a memory limit is set'}`;
  return { check, status: evictsAnyKey && !allowEviction ? 'fail' : 'warn', detail, fix };
}

function judgeMemory({ usedMemoryBytes: used, maxMemoryBytes: max }: ServerDescription): Finding {
  const check = 'memory';
  if (used === undefined) return untold(check, 'Watch its memory at your provider: a full server refuses dispatches');
  const mebibytes = (bytes: number): string => `${(bytes / 2 ** 20).toFixed(1)} MiB`;
  const detail = `${mebibytes(used)} used${max ? ` of ${mebibytes(max)}` : ''}`;
  if (!max || used < max * NEARLY_FULL) return { check, status: 'ok', detail };
  const fix = 'A full server refuses dispatches. Raise maxmemory, run more workers, or delete old failed commands';
  return { check, status: 'warn', detail, fix };
}

function judgePersistence({ appendOnly, replicas }: ServerDescription): Finding {
  const check = 'persistence';
  const fix = 'Set appendonly yes, in redis.conf or at your provider';
  if (appendOnly === undefined) return untold(check, fix);
  if (appendOnly) return { check, status: 'ok', detail: 'The append-only file is on' };
  const risk = replicas
    ? `commands survive a crash only on its ${plural(replicas, 'replica')}`
    : 'a crash loses what came after the last snapshot';
  return { check, status: 'warn', detail: `The append-only file is off, so ${risk}`, fix };
}

export function judgeLeftovers(leftovers: Leftovers): Finding[] {
  const { unreadable, complete } = leftovers;
  if (unreadable === 0) return [judgeOldKeys(leftovers)];
  const detail = `${complete ? '' : 'At least '}${plural(unreadable, 'old value')} could not be read, and will not run`;
  const fix = 'See why with "keelq list --state failed". Then set decode in the config, and run "keelq migrate"';
  return [judgeOldKeys(leftovers), { check: 'unreadable', status: 'warn', detail, fix }];
}

function judgeOldKeys({ oldKeys, foreignFields, complete }: Leftovers): Finding {
  const check = 'old keys';
  if (oldKeys + foreignFields === 0) {
    const detail = complete ? 'None' : 'None in a sample. "keelq migrate --dry-run" looks at every key';
    return { check, status: 'ok', detail };
  }
  const detail = `${complete ? '' : 'At least '}${plural(oldKeys + foreignFields, 'command')} in an old layout, which no worker runs`;
  return { check, status: 'warn', detail, fix: 'Run "keelq migrate"' };
}

export function describeDatabase({ database, error, count = 0, oldestMs = 0, setAside = 0 }: DatabaseReport): string {
  if (error !== undefined) return `Cannot read the ${database}: ${error}`;
  const where = database === 'outbox' ? 'in the outbox' : `parked in the ${database}`;
  const waiting = `${plural(count, 'command is', 'commands are')} ${where} and not yet in a queue, the oldest for ${formatMs(oldestMs)}`;
  const unreadable = setAside > 0 ? `. ${plural(setAside, 'row is', 'rows are')} unreadable, and set aside` : '';
  return (count > 0 ? waiting : `No command is ${where}`) + unreadable;
}

export function judgeDatabase(report: DatabaseReport): Finding {
  const { database: check, error, count = 0, oldestMs = 0, setAside = 0 } = report;
  const detail = withoutPasswords(describeDatabase(report)).replace(/\s*\n\s*/g, ' ');
  if (error !== undefined) return { check, status: 'fail', detail, fix: 'Make that database reachable from here' };
  if (count > 0 && (check !== 'outbox' || oldestMs > UNRELAYED_MS))
    return {
      check,
      status: 'warn',
      detail,
      fix: 'Run a producer or "keelq monitor" with this database, which moves them while Redis is up',
    };
  if (setAside > 0) return { check, status: 'warn', detail, fix: 'Mend or delete those rows in the database' };
  return { check, status: 'ok', detail };
}

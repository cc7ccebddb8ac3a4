import { hasCode, messageOf } from '@keelq/core/storage';
import { findLeftovers } from '@keelq/migrator';
import type { KeelqConfig } from '../../config/config.js';
import { findConfig, loadConfig } from '../../config/config-file.js';
import { type Connection, chooseQueues, serverOptions, withConnection } from '../../config/connection.js';
import { watchDatabases } from '../../operations/databases.js';
import { withoutPasswords } from '../../operations/shown-text.js';
import { statusesOf } from '../../operations/statuses.js';
import { createDetachedBus } from '../../runtime/detached-bus.js';
import { type Finding, judgeDatabase, judgeLeftovers, judgeServer } from '../findings.js';
import type { CommonFlags } from '../flags.js';
import { printResult } from '../terminal/output.js';
import { formatColumns } from '../terminal/table.js';
import { colors, plural, printable } from '../terminal/text.js';

const PAINT = { ok: colors.green, warn: colors.yellow, fail: colors.red };

export async function doctor(flags: CommonFlags): Promise<number> {
  const checks: Finding[] = [];
  const config = await examineConfig(flags, checks);
  if (config) {
    checks.push(...(await watchDatabases(config).read()).map(judgeDatabase));
    await withConnection(flags, (connection) => examineServer(flags, connection, checks), config).catch((error) => {
      checks.push(failure('connection', error, fixFor(error)));
    });
  }
  const ok = checks.every(({ status }) => status !== 'fail');
  printResult(flags, { ok, checks }, () => render(checks));
  return ok ? 0 : 1;
}

/** Undefined if it is broken, since it may be what names the server. */
async function examineConfig(flags: CommonFlags, checks: Finding[]): Promise<KeelqConfig | undefined> {
  try {
    const config = await loadConfig(flags);
    const { handlers = [], middleware } = config;
    createDetachedBus({ handlers, middleware });
    const file = flags.config ?? findConfig();
    if (file)
      checks.push({ check: 'config', status: 'ok', detail: `${file} has ${plural(handlers.length, 'handler')}` });
    return config;
  } catch (error) {
    checks.push(failure('config', error, 'Mend it, or check the server alone with --no-config'));
    return undefined;
  }
}

async function examineServer(
  flags: CommonFlags,
  { config, repository, inspector }: Connection,
  checks: Finding[],
): Promise<void> {
  const servers = await repository.describeServers();
  // Runs a script, which an ACL, a managed service or a newer format may refuse.
  const scripted = await statusesOf(inspector, await chooseQueues(inspector, flags)).then(
    (): Finding => ({ check: 'connection', status: 'ok', detail: 'The server answers and runs scripts' }),
    (error) => failure('connection', error, fixFor(error)),
  );
  checks.push(scripted, ...servers.flatMap((server) => judgeServer(server, config.allowEviction)));
  const leftovers = await findLeftovers(serverOptions(flags, config)).then(judgeLeftovers, (error): Finding[] => [
    {
      ...failure('old keys', error, 'Allow this user to SCAN, or run "keelq monitor --no-migrate"'),
      status: 'warn',
    },
  ]);
  checks.push(...leftovers);
}

function failure(check: string, error: unknown, fix: string): Finding {
  return { check, status: 'fail', detail: withoutPasswords(messageOf(error)).replace(/\s*\n\s*/g, ' '), fix };
}

function fixFor(error: unknown): string {
  if (/certificate/.test(messageOf(error))) return 'Trust it with --tls-ca <file>, or with tls in the config';
  if (hasCode(error, 'KEELQ_UNAVAILABLE'))
    return 'Check that the server is up, its host and port, and whether it needs rediss://';
  if (hasCode(error, 'KEELQ_STORAGE_REFUSED'))
    return "Check the user and the password, and that the user may run scripts on keelq's keys";
  if (hasCode(error, 'KEELQ_NEWER_FORMAT')) return 'Install the version of keelq that the workers use';
  return 'Name the server as redis://[user:password@]host[:port], in REDIS_URL, --url or the config';
}

function render(checks: readonly Finding[]): string {
  return formatColumns(
    checks.flatMap(({ check, status, detail, fix }) => [
      [PAINT[status](status), check, printable(detail)],
      ...(fix ? [['', '', colors.dim(`Fix: ${fix}`)]] : []),
    ]),
  );
}

import { resolve } from 'node:path';
import { type CommandRepository, CorruptCommandError, type StoredCommand } from '@keelq/core';
import {
  checkId,
  checkKnown,
  corruptionReporter,
  invalidOption,
  type RelaySource,
  toOperatorError,
  toRowFields,
} from '@keelq/core/storage';
import type { Runner } from './operations.js';
import { parkedRows } from './parked.js';
import { decodeRow, type Row } from './rows.js';
import { createRunner } from './runner.js';

export interface SqliteRepositoryOptions {
  /** A file on a local disk. It and its folder are made on first use. */
  readonly path: string;
  /** Called once for each row that is skipped as corrupt. Default: a process warning. */
  readonly onCorrupt?: (error: CorruptCommandError) => void;
}

export interface SqliteRepository extends CommandRepository, AsyncDisposable {
  /** What a bus relays. `parked.backlog()` tells how many commands wait, and for how long. */
  readonly parked: RelaySource;
  /** The pending commands in the order of their `parking`, read a page at a time. */
  listParked(): AsyncIterable<[id: string, command: StoredCommand]>;
  /** As `markAsDone`, unless the id has since been taken by a command with another `parking`. */
  removeParked(id: string, parking: string | undefined): Promise<void>;
  /** Waits for the calls under way. Later ones reject. */
  close(): Promise<void>;
}

const DELETE = 'DELETE FROM commands WHERE id = ? AND failed_at IS NULL';
const FAIL = 'UPDATE commands SET failed_at = ?, error = ? WHERE id = ? AND failed_at IS NULL';

/** Keeps commands in a SQLite file that several processes may share. A call resolves once it is on disk. */
export function createSqliteRepository(options: SqliteRepositoryOptions): SqliteRepository {
  checkKnown('createSqliteRepository', options, ['path', 'onCorrupt']);
  const path = checkPath(options.path);
  const report = corruptionReporter(path, options.onCorrupt);
  const runner = createRunner(path);
  const write = (statement: string, ...values: (string | number)[]): Promise<void> =>
    runner.run('write', statement, ...values);

  return {
    async store(id, command) {
      const { queue, parking, text } = toRowFields(id, command);
      await runner.run('insert', id, queue, parking, text);
    },
    async getPendingCommands() {
      const pending = new Map<string, StoredCommand>();
      for await (const [id, command] of listPending(runner, report)) pending.set(id, command);
      return pending;
    },
    async findPendingCommand(id) {
      checkId('id', id);
      const row = await runner.run('findRow', id);
      const found = row && decodeRow(row);
      if (found instanceof CorruptCommandError) throw found;
      return found?.[1];
    },
    markAsDone: async (id) => write(DELETE, checkId('id', id)),
    markAsFailed: async (id, error) =>
      write(FAIL, Date.now(), JSON.stringify(toOperatorError(error)), checkId('id', id)),
    parked: parkedRows(runner, report),
    listParked: () => listPending(runner, report),
    removeParked: async (id, parking = '') => write(`${DELETE} AND parking = ?`, id, parking),
    close: () => runner.close(),
    [Symbol.asyncDispose]: () => runner.close(),
  };
}

async function* listPending(
  runner: Runner,
  report: (error: CorruptCommandError) => void,
): AsyncGenerator<[string, StoredCommand]> {
  let last: Row | undefined;
  do {
    const page: Row[] = await runner.run('pageAfter', last);
    for (const row of page) {
      const entry = decodeRow(row);
      if (entry instanceof CorruptCommandError) report(entry);
      else yield entry;
    }
    last = page.at(-1);
  } while (last);
}

/** What other libraries read as memory or as a server would here become an oddly named file. */
function checkPath(path: unknown): string {
  if (typeof path === 'string' && !/^\s*($|:memory:|file:|\w{2,}:\/\/)|\0/i.test(path)) return resolve(path.trim());
  throw invalidOption('path', 'the path of a local file', path);
}

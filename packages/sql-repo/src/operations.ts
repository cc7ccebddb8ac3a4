// All that a repository does to its file. Each operation has a name, and takes and returns plain data, so that it can
// be asked of another process.
import { generateId } from '@keelq/core/storage';
import type { Sql, Value } from './file.js';
import { readBacklog, readName, readOldest, readQueues } from './relay-rows.js';
import { findRow, pageAfter } from './rows.js';

const INSERT = `
  INSERT INTO commands (id, queue, token, parking, command) VALUES (?, ?, ?, ?, ?) ON CONFLICT (id) DO NOTHING`;
const DELETE_FAILED = 'DELETE FROM commands WHERE id = ? AND failed_at IS NOT NULL';

function insert(sql: Sql, id: string, queue: string, parking: string, text: string): void {
  sql.run(DELETE_FAILED, id);
  sql.run(INSERT, id, queue, generateId(), parking, text);
}

function write(sql: Sql, statement: string, ...values: Value[]): void {
  sql.run(statement, ...values);
}

const OPERATIONS = { insert, write, findRow, pageAfter, readName, readQueues, readOldest, readBacklog };

export type Operation = keyof typeof OPERATIONS;
export type InputOf<Name extends Operation> =
  Parameters<(typeof OPERATIONS)[Name]> extends [Sql, ...infer Input] ? Input : never;
export type ResultOf<Name extends Operation> = ReturnType<(typeof OPERATIONS)[Name]>;

/** Runs operations in the order of the calls. */
export interface Runner {
  /** Resolves once what the operation changed is on disk. */
  run<Name extends Operation>(name: Name, ...input: InputOf<Name>): Promise<ResultOf<Name>>;
  /** Waits for the calls under way. Later ones reject. */
  close(): Promise<void>;
}

export function perform(sql: Sql, name: Operation, input: readonly unknown[]): unknown {
  return Reflect.apply(OPERATIONS[name], undefined, [sql, ...input]);
}

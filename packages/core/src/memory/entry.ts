import type { CommandState } from '../storage/inspector.js';
import type { Ending } from '../storage/results.js';
import type { StoredError } from '../storage/stored-error.js';
import { type AttemptRecord, DETAILS, type LogLine } from '../storage/work.js';
import type { NewCommand } from '../storage/writer.js';
import type { Journal, ParentLink } from './journal.js';
import type { Spot } from './lines.js';

/** The record of a command, pending or ended. Its spot is its order among the commands in the same state. */
export interface Entry extends Spot {
  readonly id: string;
  command: NewCommand;
  readonly createdAt: number;
  state: CommandState;
  attempts: number;
  crashes: number;
  heldInCrash: boolean;
  /** When it became ready. A claim that is given back leaves this as it is. */
  readyAt: number;
  /** When it entered its present state. */
  movedAt: number;
  dueAt?: number;
  error?: StoredError;
  /** Set while it is running. */
  claim?: Claim;
  /** Set while it is failed or completed. */
  ending?: Ending;
  logs?: readonly LogLine[];
  runs?: readonly AttemptRecord[];
  journal?: Journal;
  parent?: ParentLink;
  /** Set once a debounce has merged a child with another dispatch: the earlier parents. */
  otherParents?: readonly ParentLink[];
}

/** A lease, as far as the commands that it holds are concerned. */
export interface Holder {
  readonly workerId: string;
  /** By id, in the order in which they were made. */
  readonly claims: Map<string, Claim>;
  /** The ids of the claims that an operator has cancelled or removed. */
  readonly aborted: Set<string>;
  /** The ids of the claims that have no slot yet. */
  readonly prefetched: Set<string>;
}

/** A worker's hold on a command. It outlasts the command if that is removed, because the handler may still run. */
export interface Claim {
  readonly id: string;
  readonly holder: Holder;
  readonly tenant: string | undefined;
  /** Undefined once the command has been removed. */
  entry: Entry | undefined;
  /** The ordering key that a removed command left behind, to be freed when the claim ends. */
  orderingKey?: string;
  progress?: string;
}

export function newEntry(command: NewCommand, now: number): Entry {
  return {
    id: command.id,
    command,
    createdAt: now,
    state: 'blocked',
    rank: 0,
    line: '',
    position: 0,
    attempts: command.attempts ?? 0,
    crashes: 0,
    heldInCrash: false,
    readyAt: now,
    movedAt: now,
    dueAt: command.delayMs ? now + command.delayMs : command.runAt,
  };
}

/** Whether it is running and has been cancelled, so that it ends when its handler does. */
export function isCancelling({ id, claim }: Entry): boolean {
  return claim?.holder.aborted.has(id) ?? false;
}

/** Names and tenants have no control characters, so a line break keeps the parts of a key apart. */
export function debounceKeyOf({ name, tenant = '', debounce }: NewCommand): string | undefined {
  return debounce && `debounce\n${tenant}\n${name}\n${debounce.key}`;
}

/** The key, with its scope, under which commands run one at a time. A debounce key or a schedule implies one. */
export function orderingKeyOf(command: NewCommand): string | undefined {
  const { orderingKey, tenant = '', tick } = command;
  if (orderingKey !== undefined) return `key\n${tenant}\n${orderingKey}`;
  return tick && tick.overlap !== 'allow' ? `tick\n${tenant}\n${tick.schedule}` : debounceKeyOf(command);
}

export function addRun(entry: Entry, run: AttemptRecord | undefined): void {
  if (run) entry.runs = [...(entry.runs ?? []), run].slice(-DETAILS.attempts);
}

export function addLogs(entry: Entry, logs: readonly LogLine[] | undefined): void {
  if (logs) entry.logs = [...(entry.logs ?? []), ...logs].slice(-DETAILS.logLines);
}

/*
 * The transition layer: one queue's commands, and every move of a command from one state to another.
 *
 * A command enters through `enter`, is claimed through `claim`, goes back through `goBack`, and leaves through `leave`,
 * which is told why. Ordering keys, limits, retention, watches, events and parents all hang on those, so no caller can
 * forget one. Between two calls, every entry is in the lines of exactly one state.
 */
import type { CommandState } from '../storage/inspector.js';
import type { Ending, QueueEvent } from '../storage/results.js';
import type { Keep, Retention } from '../storage/retention.js';
import type { StoredError } from '../storage/stored-error.js';
import type { AttemptRecord } from '../storage/work.js';
import type { NewCommand } from '../storage/writer.js';
import { Audience } from './audience.js';
import { type Claim, debounceKeyOf, type Entry, type Holder, orderingKeyOf } from './entry.js';
import { Journal } from './journal.js';
import { Limiter, NEVER } from './limiter.js';
import { endOf, Lines } from './lines.js';
import { ReadyCommands } from './ready.js';
import { Records } from './records.js';

/** The dispatches with one debounce key that have replaced one another. */
interface Burst {
  readonly entry: Entry;
  readonly startedAt: number;
  /** When the last that did not wait in a database was dispatched. */
  readonly directAt: number;
  readonly row: NewCommand['row'];
}

/** Why a command leaves, and what is known of its end. */
export interface Departure {
  /** A command that is `replaced` hands its id and its watches on to a later one of its debounce key. */
  readonly reason: Ending['state'] | 'deleted' | 'replaced';
  readonly keep?: Keep;
  readonly result?: string;
  readonly error?: StoredError;
  readonly run?: AttemptRecord;
  /** Stored in place of the command, when that turned out to be unreadable. */
  readonly remains?: NewCommand;
}

/** Where a pending command goes back to: the head of its line, its tail once it is due, or a wait in a step. */
export type Destination =
  | { readonly to: 'head' }
  | { readonly to: 'tail'; readonly dueAt: number }
  | { readonly to: 'wait'; readonly dueAt: number | undefined };

export class Backlog {
  readonly entries = new Map<string, Entry>();
  readonly limiter: Limiter;
  readonly ready: ReadyCommands;
  readonly records = new Records();
  readonly audience = new Audience();
  /** The last command of each debounce key while it is pending, and when the first of those that it replaced came. */
  readonly bursts = new Map<string, Burst>();
  readonly states: Readonly<Record<CommandState, Lines<Entry>>>;
  readonly #now: () => number;
  readonly #onChange: () => void;
  /** Who holds each ordering key. A command that was removed while running stays here until its claim ends. */
  readonly #keyHolders = new Map<string, Entry | 'removed'>();
  /** The ids of removed commands whose handlers may still be running. */
  readonly #heldIds = new Set<string>();
  #counter = 0;

  constructor(now: () => number, onChange: () => void) {
    this.#now = now;
    this.#onChange = onChange;
    this.limiter = new Limiter(now);
    this.ready = new ReadyCommands(this.limiter);
    this.states = {
      ready: this.ready.lines,
      running: new Lines(),
      delayed: new Lines(),
      blocked: new Lines(),
      waiting: new Lines(),
      failed: this.records.failed,
      completed: this.records.completed,
    };
  }

  pending(id: string): Entry | undefined {
    const entry = this.entries.get(id);
    return entry?.ending ? undefined : entry;
  }

  /** As an operator sees it. A command that has fallen due, or that a worker has only prefetched, counts as ready. */
  stateOf({ id, state, rank, claim }: Entry): CommandState {
    return (state === 'delayed' && rank <= this.#now()) || claim?.holder.prefetched.has(id) ? 'ready' : state;
  }

  /** Whether an ordering key is free, has one command that is running, or has a command that is still to run. */
  keyState(orderingKey: string): 'free' | 'running' | 'queued' {
    const holder = this.#keyHolders.get(orderingKey);
    if (!holder) return 'free';
    const underWay = holder === 'removed' || holder.claim || holder.journal;
    return underWay && !this.states.blocked.head(0, orderingKey) ? 'running' : 'queued';
  }

  journalOf(entry: Entry): Journal {
    entry.journal ??= new Journal(() => {
      if (entry.state === 'waiting' && !entry.ending) this.goBack(entry, { to: 'head' });
    });
    return entry.journal;
  }

  /** Takes in a new command, or a failed one again. Its id must have no other record. */
  enter(entry: Entry): void {
    this.entries.set(entry.id, entry);
    const orderingKey = orderingKeyOf(entry.command);
    if (orderingKey !== undefined && !this.#keyHolders.has(orderingKey)) this.#keyHolders.set(orderingKey, entry);
    if (this.#isFree(entry)) this.#admit(entry);
    else this.#put(entry, 'blocked', 0, orderingKey ?? '');
  }

  claim(entry: Entry, holder: Holder): void {
    const { id, tenant } = entry.command;
    this.#lift(entry);
    entry.claim = { id, holder, tenant, entry };
    holder.claims.set(id, entry.claim);
    this.limiter.start(tenant);
    this.#put(entry, 'running', 0);
  }

  /** The command keeps its ordering key. */
  goBack(entry: Entry, destination: Destination): void {
    const { claim } = entry;
    if (!claim) entry.readyAt = entry.state === 'waiting' ? Math.min(entry.rank, this.#now()) : entry.readyAt;
    this.#lift(entry);
    if (claim) this.endClaim(claim);
    if (destination.to === 'head') {
      this.#putReady(entry, -++this.#counter);
      return;
    }
    if (destination.to === 'tail') this.#admit(Object.assign(entry, { dueAt: destination.dueAt }));
    else this.#put(entry, 'waiting', destination.dueAt ?? NEVER);
  }

  /**
   * Ends a pending command. If it is running, its claim stays behind with its id, its ordering key and its place under
   * the limits, until `endClaim` says that the handler has ended.
   */
  leave(entry: Entry, departure: Departure): void {
    const { id, claim } = entry;
    const orderingKey = this.#ownKey(entry);
    this.#lift(entry);
    const debounceKey = debounceKeyOf(entry.command) ?? '';
    if (this.bursts.get(debounceKey)?.entry === entry) this.bursts.delete(debounceKey);
    this.entries.delete(id);
    if (claim) {
      Object.assign(claim, { entry: undefined, orderingKey });
      claim.holder.aborted.add(id);
      this.#heldIds.add(id);
      if (orderingKey !== undefined) this.#keyHolders.set(orderingKey, 'removed');
    } else this.#freeKey(orderingKey);
    entry.command = departure.remains ?? entry.command;
    const ending = endingOf(entry, departure, this.#now());
    entry.ending = ending;
    this.#keep(entry, departure);
    if (departure.reason !== 'replaced') {
      this.publish(entry, ending.state, departure);
      this.audience.ended(id, ending);
      for (const parent of entry.otherParents ?? []) parent.report(ending);
      entry.parent?.report(ending);
    }
    const droppedAsFailed = departure.reason === 'failed' && departure.keep?.failed === false;
    if (ending.state === 'cancelled' || droppedAsFailed) entry.journal?.cancelChildren();
  }

  endClaim(claim: Claim): void {
    const { id, holder, tenant, orderingKey } = claim;
    holder.claims.delete(id);
    holder.aborted.delete(id);
    holder.prefetched.delete(id);
    this.limiter.end(tenant);
    if (tenant !== undefined) this.ready.reopen(tenant);
    this.#onChange();
    if (!this.#heldIds.delete(id)) return;
    this.#freeKey(orderingKey);
    this.#unblock(this.entries.get(id));
  }

  /** Removes the record of a command that has ended. A failed one can then never resume, so its children are cancelled. */
  forget(entry: Entry): void {
    this.records.delete(entry);
    this.entries.delete(entry.id);
    if (entry.state === 'failed') entry.journal?.cancelChildren();
  }

  forgetExpired(): void {
    const now = this.#now();
    for (let entry = this.records.expired(now); entry; entry = this.records.expired(now)) this.forget(entry);
  }

  /** Moves everything whose time has come into its line. */
  promoteDue(): void {
    const { waiting } = this.states;
    const now = this.#now();
    this.ready.reopenThrough(now);
    this.promoteDelayed();
    for (const entry of waiting.page(waiting.countThrough(endOf(now))).reverse()) this.goBack(entry, { to: 'head' });
  }

  promoteDelayed(): void {
    const { delayed } = this.states;
    const now = this.#now();
    for (let entry = delayed.first; entry && entry.rank <= now; entry = delayed.first) {
      this.#lift(entry);
      entry.readyAt = entry.rank;
      this.#putReady(entry, ++this.#counter);
    }
  }

  publish({ id, command }: Entry, type: QueueEvent['type'], { run, error }: Pick<Departure, 'run' | 'error'>): void {
    if (!this.audience.followed) return;
    const { name, queue } = command;
    const { code } = error ?? {};
    const ofRun = run && { attempt: run.attempt, durationMs: run.durationMs };
    const ofError = type !== 'succeeded' &&
      error && { error: { name: error.name, message: error.message, ...(code && { code }) } };
    this.audience.publish({ type, id, name, queue, at: this.#now(), ...ofRun, ...ofError });
  }

  #keep(entry: Entry, departure: Departure): void {
    const retention = retentionOf(departure);
    if (retention === false) return;
    const state = departure.reason === 'failed' ? 'failed' : 'completed';
    Object.assign(entry, { state, rank: 0, line: '', position: -++this.#counter, movedAt: this.#now() });
    Object.assign(entry, { error: departure.error, dueAt: undefined });
    this.entries.set(entry.id, entry);
    this.records.add(entry, retention);
    this.forgetExpired();
  }

  #isFree(entry: Entry): boolean {
    return this.#ownKey(entry) === orderingKeyOf(entry.command) && !this.#heldIds.has(entry.id);
  }

  /** Its ordering key, unless another command holds that. */
  #ownKey(entry: Entry): string | undefined {
    const orderingKey = orderingKeyOf(entry.command);
    return orderingKey !== undefined && this.#keyHolders.get(orderingKey) === entry ? orderingKey : undefined;
  }

  /** Passes an ordering key on to the first command that waits for it. */
  #freeKey(orderingKey: string | undefined): void {
    if (orderingKey === undefined) return;
    const next = this.states.blocked.head(0, orderingKey);
    if (next) this.#keyHolders.set(orderingKey, next);
    else this.#keyHolders.delete(orderingKey);
    this.#unblock(next);
  }

  #unblock(entry: Entry | undefined): void {
    if (entry?.state !== 'blocked' || !this.#isFree(entry)) return;
    this.#lift(entry);
    this.#admit(entry);
  }

  #admit(entry: Entry): void {
    entry.readyAt = this.#now();
    if (entry.dueAt !== undefined && entry.dueAt > entry.readyAt) this.#put(entry, 'delayed', entry.dueAt);
    else this.#putReady(entry, ++this.#counter);
  }

  #putReady(entry: Entry, position: number): void {
    entry.position = position;
    this.ready.add(entry);
    this.#moved(entry, 'ready');
  }

  #put(entry: Entry, state: CommandState, rank: number, line = ''): void {
    this.states[state].add(Object.assign(entry, { rank, line, position: ++this.#counter }));
    this.#moved(entry, state);
  }

  #moved(entry: Entry, state: CommandState): void {
    entry.state = state;
    entry.movedAt = this.#now();
    this.audience.changed(entry.id);
    this.#onChange();
  }

  /** Takes a pending command out of its state. The caller puts it in another, or drops it. */
  #lift(entry: Entry): void {
    (entry.state === 'ready' ? this.ready : this.states[entry.state]).delete(entry);
    entry.claim = undefined;
    this.#onChange();
  }
}

function endingOf({ command, createdAt, attempts }: Entry, { reason, result, error }: Departure, now: number): Ending {
  const state = reason === 'deleted' || reason === 'replaced' ? 'cancelled' : reason;
  const ending = { state, name: command.name, createdAt, finishedAt: now, attempts };
  return { ...ending, ...(result !== undefined && { result }), ...(error && { error }) };
}

/**
 * False when no record is kept, and undefined when the bounds on the earlier records stay as they are. Only a worker
 * knows the command's definition, so only an ending with a run can lift a bound.
 */
function retentionOf({ reason, keep, run }: Departure): Retention | false | undefined {
  if (reason === 'failed') return keep?.failed ?? (run && {});
  return (reason === 'succeeded' || reason === 'cancelled') && (keep?.completed ?? false);
}

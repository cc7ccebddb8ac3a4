/*
 * The transition layer: one queue's commands, and every move of a command from one state to another.
 *
 * A command enters through `enter`, is claimed through `claim`, goes back through `goBack`, and leaves through `leave`,
 * which is told why. Lanes, limits, retention, watches, events and parents all hang on those, so no caller can forget
 * one. Between two calls, every entry is in the lines of exactly one state.
 */
import type { CommandState } from '../storage/inspector.js';
import type { Ending, QueueEvent } from '../storage/results.js';
import type { Keep, Retention } from '../storage/retention.js';
import type { StoredError } from '../storage/stored-error.js';
import type { AttemptRecord } from '../storage/work.js';
import type { NewCommand } from '../storage/writer.js';
import { Audience } from './audience.js';
import { type Claim, type Entry, type Holder, laneOf, newEntry } from './entry.js';
import { Journal } from './journal.js';
import { Limiter, NEVER } from './limiter.js';
import { Lines } from './lines.js';
import { ReadyCommands } from './ready.js';
import { Records } from './records.js';
import { Successions } from './successions.js';

/** Why a command leaves, and what is known of its end. */
export interface Departure {
  readonly reason: Ending['state'] | 'deleted';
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
  readonly successions = new Successions();
  readonly states: Readonly<Record<CommandState, Lines<Entry>>>;
  readonly #now: () => number;
  readonly #onChange: () => void;
  /** The lanes that some command, or the claim of a removed one, holds. */
  readonly #heldLanes = new Set<string>();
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

  /** A command that has fallen due counts as ready, though it joins its line only at the next exchange. */
  stateOf({ state, rank }: Entry): CommandState {
    return (state === 'delayed' || state === 'waiting') && rank <= this.#now() ? 'ready' : state;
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
    this.successions.add(entry);
    const lane = laneOf(entry.command);
    if (lane !== undefined && !this.#heldLanes.has(lane)) {
      this.#heldLanes.add(lane);
      entry.holdsLane = true;
    }
    if (this.#isFree(entry)) this.#admit(entry);
    else this.#put(entry, 'blocked', 0, lane ?? '');
  }

  /** Makes a command that is not claimed into a new one. It keeps its id, and its place if the lane is the same. */
  replace(entry: Entry, command: NewCommand, dueAt: number): void {
    const { state, rank, line, position, holdsLane } = entry;
    const lane = laneOf(entry.command);
    const fresh = { ...newEntry(command, this.#now()), dueAt, error: undefined, logs: undefined, runs: undefined };
    if (lane !== laneOf(command)) {
      this.#lift(entry);
      this.successions.delete(entry);
      if (holdsLane) this.#freeLane(lane);
      this.enter(Object.assign(entry, fresh));
    } else if (state === 'blocked') {
      Object.assign(entry, fresh, { rank, line, position, holdsLane });
      this.audience.changed(entry.id);
    } else {
      this.#lift(entry);
      this.#admit(Object.assign(entry, fresh, { holdsLane }));
    }
  }

  claim(entry: Entry, holder: Holder): void {
    const { id, tenant } = entry.command;
    this.#lift(entry);
    entry.claim = { id, holder, tenant, entry };
    holder.claims.set(id, entry.claim);
    this.limiter.start(tenant);
    this.#put(entry, 'running', 0);
  }

  /** The command keeps its lane. */
  goBack(entry: Entry, destination: Destination): void {
    const { claim } = entry;
    if (!claim) entry.readyAt = entry.state === 'waiting' ? Math.min(entry.rank, this.#now()) : entry.readyAt;
    this.#lift(entry);
    if (claim) this.endClaim(claim);
    if (destination.to === 'head') {
      this.#putReady(entry, -++this.#counter);
      return;
    }
    entry.dueAt = destination.dueAt;
    if (destination.to === 'tail') this.#admit(entry);
    else this.#put(entry, 'waiting', entry.dueAt ?? NEVER);
  }

  /**
   * Ends a pending command. If it is running, its claim stays behind with its id, its lane and its place under the
   * limits, until `endClaim` says that the handler has ended.
   */
  leave(entry: Entry, departure: Departure): void {
    const { id, claim } = entry;
    const lane = entry.holdsLane ? laneOf(entry.command) : undefined;
    this.#lift(entry);
    this.successions.delete(entry);
    this.entries.delete(id);
    entry.holdsLane = false;
    if (claim) {
      Object.assign(claim, { entry: undefined, lane });
      claim.holder.aborted.add(id);
      this.#heldIds.add(id);
    } else this.#freeLane(lane);
    const ending = endingOf(entry, departure, this.#now());
    entry.ending = ending;
    this.publish(entry, ending.state, departure);
    this.#keep(entry, departure);
    this.audience.ended(id, ending);
    for (const parent of entry.parents ?? []) parent.report(ending);
    if (ending.state === 'cancelled') entry.journal?.cancelChildren();
  }

  endClaim(claim: Claim): void {
    const { id, holder, tenant, lane } = claim;
    holder.claims.delete(id);
    holder.aborted.delete(id);
    this.limiter.end(tenant);
    if (tenant !== undefined) this.ready.reopen(tenant);
    this.#onChange();
    if (!this.#heldIds.delete(id)) return;
    this.#freeLane(lane);
    this.#unblock(this.entries.get(id));
  }

  /** Removes the record of a command that has ended. */
  forget(entry: Entry): void {
    this.records.delete(entry);
    this.entries.delete(entry.id);
  }

  forgetExpired(): void {
    const now = this.#now();
    for (let entry = this.records.expired(now); entry; entry = this.records.expired(now)) this.forget(entry);
  }

  /** Moves everything whose time has come into its line. */
  promoteDue(): void {
    const { delayed, waiting } = this.states;
    const now = this.#now();
    for (let entry = delayed.first; entry && entry.rank <= now; entry = delayed.first) {
      this.#lift(entry);
      entry.readyAt = entry.rank;
      this.#putReady(entry, ++this.#counter);
    }
    while (waiting.first && waiting.first.rank <= now) this.goBack(waiting.first, { to: 'head' });
    this.ready.reopenThrough(now);
  }

  publish({ id, command }: Entry, type: QueueEvent['type'], { run, error }: Pick<Departure, 'run' | 'error'>): void {
    if (!this.audience.followed) return;
    const { name, queue } = command;
    const { code } = error ?? {};
    const ofRun = run && { attempt: run.attempt, durationMs: run.durationMs };
    const ofError = error && { error: { name: error.name, message: error.message, ...(code && { code }) } };
    this.audience.publish({ type, id, name, queue, at: this.#now(), ...ofRun, ...ofError });
  }

  #keep(entry: Entry, departure: Departure): void {
    const retention = retentionOf(departure);
    if (!retention) return;
    const state = departure.reason === 'failed' ? 'failed' : 'completed';
    Object.assign(entry, { state, rank: 0, line: '', position: -++this.#counter, movedAt: this.#now() });
    Object.assign(entry, { command: departure.remains ?? entry.command, error: departure.error, dueAt: undefined });
    this.entries.set(entry.id, entry);
    this.records.add(entry, retention);
    this.forgetExpired();
  }

  #isFree(entry: Entry): boolean {
    return (entry.holdsLane || laneOf(entry.command) === undefined) && !this.#heldIds.has(entry.id);
  }

  /** Passes a lane on to the first command that waits for it. */
  #freeLane(lane: string | undefined): void {
    if (lane === undefined) return;
    const next = this.states.blocked.head(0, lane);
    if (next) next.holdsLane = true;
    else this.#heldLanes.delete(lane);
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
  const state = reason === 'deleted' ? 'cancelled' : reason;
  const ending = { state, name: command.name, createdAt, finishedAt: now, attempts };
  return { ...ending, ...(result !== undefined && { result }), ...(error && { error }) };
}

/** Undefined when no record is kept. */
function retentionOf({ reason, keep }: Departure): Retention | undefined {
  if (reason === 'failed') return (keep?.failed ?? {}) || undefined;
  return reason === 'deleted' ? undefined : keep?.completed;
}

// Decides when to look for committed rows in an outbox, and has each queue's rows moved as soon as they are seen.
//
// The application commits on its own connection, and nothing tells the relay. A signal from inside the transaction
// would cost every commit a lock over the whole database server. So the relay polls, at a rate that follows the chance
// of finding something: very often just after this process has written a row, often just after other signs of life,
// and less and less until it is idle.
import type { BusConfig } from '../bus/config.js';
import { warn } from '../bus/events.js';
import { hasCode, messageOf } from '../errors.js';
import type { OutboxTable } from '../storage/outbox.js';
import type { QueueRepository } from '../storage/repository.js';
import { QueueRelay } from './queue-relay.js';
import type { ReadRow } from './reading.js';
import { keepSweepingMarks } from './stale-marks.js';

/** The idle rate stays under two queries a second even if the database also serves as a fallback. */
const POLL_MS = { afterOwnRow: 1, afterActivity: 25, idle: 600 };
/** Bounds the load that a producer with transactions open at all times puts on the database. */
const LEAST_BETWEEN_POLLS_MS = 5;
/** The wait for the next poll is this share of the time since the last sign of life. */
const SLOWING = 0.25;
/** A process that has nothing else to do stays alive this long after a dispatch, to relay the row itself. */
const STAY_MS = 1000;
/** How long a queue is left alone after it failed, or while another relay is working off its backlog. */
const REST_MS = 250;

/** The times are how long ago this process last wrote a row that is still awaited, and anything else last happened. */
export function pollDelayMs(sinceOwnRowMs: number, sinceActivityMs: number): number {
  return Math.min(
    Math.max(POLL_MS.afterOwnRow, SLOWING * sinceOwnRowMs),
    Math.max(POLL_MS.afterActivity, SLOWING * sinceActivityMs),
    POLL_MS.idle,
  );
}

interface QueueState {
  readonly relay: QueueRelay;
  /** Set while its rows are being moved. Resolves with whether none was left. */
  draining?: Promise<boolean>;
  restUntil: number;
}

export class OutboxRelay {
  readonly #bus: BusConfig;
  readonly #repository: QueueRepository;
  readonly #table: OutboxTable;
  readonly #queues = new Map<string, QueueState>();
  /** The tokens of this process's recent rows that it has not moved yet, with the time of each, oldest first. */
  readonly #awaited = new Map<string, number>();
  /** The queues whose failure has been reported and has not ended. The database's own is under `undefined`. */
  readonly #failing = new Set<string | undefined>();
  readonly #endHints: () => void;
  #ownRowAt = Number.NEGATIVE_INFINITY;
  #activityAt = Number.NEGATIVE_INFINITY;
  #polledAt = 0;
  /** Absent while a poll is under way, and after the last. */
  #next: { readonly timer: NodeJS.Timeout; readonly at: number } | undefined;

  constructor(bus: BusConfig, repository: QueueRepository, table: OutboxTable) {
    this.#bus = bus;
    this.#repository = repository;
    this.#table = table;
    this.#endHints = table.onHint(() => this.#noteActivity());
    keepSweepingMarks(repository, table);
    void this.#poll();
  }

  /** This process has written a row, whose transaction will probably commit in a moment. */
  expect(token: string): void {
    this.#ownRowAt = performance.now();
    if (!this.#repository.writer.closed) this.#awaited.set(token, this.#ownRowAt);
    if (this.#next) this.#schedule();
  }

  #noteActivity(): void {
    this.#activityAt = performance.now();
    if (this.#next) this.#schedule();
  }

  /** Sets the time of the next poll, or brings it forward. */
  #schedule(): void {
    const now = performance.now();
    for (const [token, at] of this.#awaited) {
      // By then it was rolled back or moved by another relay, or is so late that the idle rate will do.
      if (SLOWING * (now - at) < POLL_MS.idle) break;
      this.#awaited.delete(token);
    }
    const sinceOwnRowMs = this.#awaited.size > 0 ? now - this.#ownRowAt : Number.POSITIVE_INFINITY;
    const delayMs = this.#failing.has(undefined) ? POLL_MS.idle : pollDelayMs(sinceOwnRowMs, now - this.#activityAt);
    const at = Math.max(now + delayMs, this.#polledAt + LEAST_BETWEEN_POLLS_MS);
    if (!this.#next || at < this.#next.at) {
      clearTimeout(this.#next?.timer);
      this.#next = { timer: setTimeout(() => this.#poll(), at - now), at };
    }
    if (sinceOwnRowMs < STAY_MS) this.#next.timer.ref();
    else this.#next.timer.unref();
  }

  async #poll(): Promise<void> {
    this.#next = undefined;
    this.#polledAt = performance.now();
    if (this.#repository.writer.closed) return this.#endHints();
    try {
      const queues = await this.#table.queues();
      this.#failing.delete(undefined);
      for (const queue of queues) if (performance.now() >= this.#stateOf(queue).restUntil) void this.#drain(queue);
    } catch (error) {
      if (hasCode(error, 'KEELQ_CLOSED')) return this.#endHints();
      this.#noteFailure(undefined, error);
    }
    this.#schedule();
  }

  /** Moves a queue's committed rows without waiting for the next poll, and resolves with whether none was left. */
  async moveNow(queue: string): Promise<boolean> {
    await this.#stateOf(queue).draining;
    return this.#drain(queue);
  }

  #drain(queue: string): Promise<boolean> {
    const state = this.#stateOf(queue);
    state.draining ??= this.#passUntilEmpty(queue, state).finally(() => {
      state.draining = undefined;
    });
    return state.draining;
  }

  async #passUntilEmpty(queue: string, state: QueueState): Promise<boolean> {
    try {
      let pass = await state.relay.pass([this.#table]);
      while (pass.more && !pass.outrun) pass = await state.relay.pass([this.#table]);
      if (pass.more) state.restUntil = performance.now() + REST_MS;
      return !pass.more && !pass.outrun;
    } catch (error) {
      state.restUntil = performance.now() + REST_MS;
      this.#noteFailure(queue, error);
      return false;
    }
  }

  #stateOf(queue: string): QueueState {
    let state = this.#queues.get(queue);
    if (!state) {
      const relay = new QueueRelay(this.#repository, queue, {
        onMoved: (_, rows) => this.#noteMoved(queue, rows),
        onSourceError: (_, error) => this.#noteFailure(queue, error),
      });
      state = { relay, restUntil: 0 };
      this.#queues.set(queue, state);
    }
    return state;
  }

  #noteMoved(queue: string, rows: readonly ReadRow[]): void {
    for (const { row } of rows) this.#awaited.delete(row.token);
    this.#failing.delete(queue);
    this.#noteActivity();
    this.#bus.emit?.({ type: 'relayed', queue, count: rows.length });
  }

  /** No caller sees this failure, so it is both an event and a warning, once until rows move again. */
  #noteFailure(queue: string | undefined, error: unknown): void {
    if (this.#failing.has(queue) || hasCode(error, 'KEELQ_CLOSED')) return;
    this.#failing.add(queue);
    const subject = queue === undefined ? 'The outbox' : `The outbox's rows for queue "${queue}"`;
    warn('KEELQ_RELAY_FAILED', `${subject} cannot be relayed for now: ${messageOf(error)}`);
    this.#bus.emit?.({ type: 'relay-failed', queue, error });
  }
}

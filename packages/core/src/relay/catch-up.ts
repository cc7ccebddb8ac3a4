// A command whose dispatch has resolved may still lie in an outbox or a fallback, where the queue knows nothing of it.
// So a call that asks about a command first lets the rows that are there now reach the queue.
//
// A caller may have committed after the present round read its rows, so it waits for the next. All who come meanwhile
// share that one, which keeps the load on the database the same for any number of callers.
import { setTimeout as sleep } from 'node:timers/promises';
import type { OutboxTable } from '../storage/outbox.js';

/** Three polls of an idle relay elsewhere. A slow database must not hold up for long what the queue can answer. */
const ROUND_MS = 2000;
const LOOK_EVERY_MS = 20;

/** Resolves with whether the queue has every row that was there at `since`, a value of `performance.now()`. */
export type HasArrived = (queue: string, since: number) => Promise<boolean>;

interface Rounds {
  readonly present: Promise<boolean>;
  next?: Promise<boolean>;
}

export class CatchUp {
  readonly #hasArrived: HasArrived;
  readonly #rounds = new Map<string, Rounds>();

  constructor(hasArrived: HasArrived) {
    this.#hasArrived = hasArrived;
  }

  /** Resolves with false if rows may be left. Never rejects. */
  wait(queue: string): Promise<boolean> {
    const rounds = this.#rounds.get(queue);
    if (!rounds) return this.#start(queue);
    rounds.next ??= rounds.present.then(() => this.#rounds.get(queue)?.present ?? this.#start(queue));
    return rounds.next;
  }

  #start(queue: string): Promise<boolean> {
    const present = this.#round(queue).finally(() => this.#rounds.delete(queue));
    this.#rounds.set(queue, { present });
    return present;
  }

  async #round(queue: string): Promise<boolean> {
    const since = performance.now();
    const end = new AbortController();
    const look = async (): Promise<boolean> => {
      while (!(await this.#hasArrived(queue, since))) await sleep(LOOK_EVERY_MS, undefined, end);
      return true;
    };
    const outcomes = [look(), sleep(ROUND_MS, false, end)];
    // A database that fails has its own report. The caller then gets what the queue knows.
    return Promise.race(outcomes)
      .catch(() => true)
      .finally(() => end.abort());
  }
}

/** For a process that leaves relaying to others. Rows are moved oldest first, so the first tells of all. */
export async function othersHaveRelayed(table: OutboxTable, queue: string, since: number): Promise<boolean> {
  // Taken before the read and a millisecond short, so that neither a slow reply nor rounding makes a row look new.
  const newerThanMs = performance.now() - since - 1;
  const [oldest] = (await table.read(queue, { count: 1, bytes: 1, skip: [] })).rows;
  return !oldest || (oldest.waitedMs ?? Number.POSITIVE_INFINITY) < newerThanMs;
}

/*
 * Most crashes are no command's fault, but a command that kills its process must be found and failed without its
 * neighbours. Storage only counts the crashes that each command was running in. From the second on it is a suspect,
 * and a worker runs suspects in groups that get smaller with each crash, until the guilty one is the only suspect
 * running. Commands that are not suspects keep the other slots busy throughout.
 */
import { type ExchangeReply, SUSPECT_CRASHES } from '../../storage/work.js';
import type { Job } from '../job.js';

/** The most suspects that run together, by their count of crashes. From the last on, one runs at a time. */
const GROUP_SIZES: Readonly<Record<number, number>> = { 2: 500, 3: 32 };
const SOLO_CRASHES = 4;

/** A command with this many crashes was the only suspect running in the last one. It is failed without running. */
export const FATAL_CRASHES = SOLO_CRASHES + 1;

/**
 * Suspects let other ready commands go first for this long. Any of those that kill the process too have then become
 * suspects themselves, and no longer add to an innocent one's count.
 */
const PATIENCE_MS = 3000;

/** A suspect that has run for this long makes room for the next group, so that long commands do not hold it up. */
const PROBATION_MS = 3000;

export interface SuspectSnapshot {
  /** As storage last reported them for one queue, with `waitedMs` brought up to date. */
  readonly waiting: NonNullable<ExchangeReply['suspects']>;
  readonly otherWorkIsReady: boolean;
  /** The suspects that the worker holds or has asked for, over all queues. */
  readonly held: readonly { readonly crashes: number; readonly ranMs: number }[];
  /** Suspects that have ended without a crash since there last were none. */
  readonly cleared: number;
}

/** How many of a queue's suspects the worker may take now. */
export function suspectRoom({ waiting, otherWorkIsReady, held, cleared }: SuspectSnapshot): number {
  if (otherWorkIsReady && waiting.waitedMs < PATIENCE_MS) return 0;
  const worst = held.reduce((most, { crashes }) => Math.max(most, crashes), waiting.crashes);
  if (worst >= SOLO_CRASHES) return held.length === 0 ? 1 : 0;
  // Never more than half run together, so that two suspects are told apart by the very next crash.
  const half = Math.ceil((waiting.waiting + held.length + cleared) / 2);
  const onProbation = held.filter(({ ranMs }) => ranMs < PROBATION_MS).length;
  return Math.max(0, Math.min(GROUP_SIZES[worst] ?? 1, half) - onProbation);
}

/** The suspects that a worker holds, over all its queues, since they share its process. */
export class HeldSuspects {
  readonly #jobs = new Set<Job>();
  /** By queue: what the exchange under way has asked for. */
  readonly #asked = new Map<string, { count: number; crashes: number }>();
  #cleared = 0;

  noteAsked(queue: string, asked: { count: number; crashes: number } | undefined): void {
    if (asked) this.#asked.set(queue, asked);
    else if (this.#asked.size > 0) this.#asked.delete(queue);
  }

  noteHeld(job: Job): void {
    if (job.state.claimed.crashes < SUSPECT_CRASHES) return;
    this.#jobs.add(job);
  }

  noteGone(job: Job): void {
    if (job.state.claimed.crashes >= SUSPECT_CRASHES && this.#jobs.delete(job)) this.#cleared += 1;
  }

  /** Storage has no more for some queue. */
  noteNoneWaiting(): void {
    if (this.#jobs.size === 0) this.#cleared = 0;
  }

  room(waiting: SuspectSnapshot['waiting'], otherWorkIsReady: boolean, now: number): number {
    const held = [...this.#jobs].map(({ state }) => ({
      crashes: state.claimed.crashes,
      ranMs: state.phase === 'running' ? now - state.startedAt : 0,
    }));
    for (const { count, crashes } of this.#asked.values()) {
      for (let asked = 0; asked < count; asked++) held.push({ crashes, ranMs: 0 });
    }
    return suspectRoom({ waiting, otherWorkIsReady, held, cleared: this.#cleared });
  }
}

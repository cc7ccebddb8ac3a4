import type { Payload } from '../workloads/payloads.js';

/** The servers, and the name that keeps one contender's keys or tables apart from another's. */
export interface Place {
  readonly url: string;
  readonly name: string;
  readonly cluster?: boolean;
  /** The URL of a Postgres, for the contenders that need one. */
  readonly database?: string;
}

/** What a scenario asks of a library. A scenario lists only the libraries that can do all of it. */
export interface Setup {
  /** Over all queues. Default 100. */
  readonly concurrency?: number;
  /** How many queues the commands are spread over. Default 1. */
  readonly queues?: number;
  /** keelq's option of that name. */
  readonly prefetch?: false;
  /** The worker need not start out paused. That spares BullMQ a `Queue` and its connection beside each worker. */
  readonly neverPaused?: boolean;
  readonly results?: boolean;
  readonly delays?: boolean;
  /** Finished commands stay on the server. */
  readonly keeps?: boolean;
  /** A command counts as settled only once a reader of the queue's events has heard of it. */
  readonly events?: boolean;
  /** Each dispatch is a Postgres transaction. Says beside which of the two keelq's relay runs. */
  readonly outbox?: 'producer' | 'worker';
}

export interface Item {
  readonly payload: Payload;
  /** From 1 to {@link TOP_PRIORITY}; higher runs first. */
  readonly priority?: number;
  readonly runAt?: number;
  readonly orderingKey?: string;
  readonly tenant?: string;
  /** Replaces the waiting command with this key, and waits {@link DEBOUNCE_MS}. */
  readonly debounceKey?: string;
}

export interface Counts {
  readonly unfinished: number;
  readonly failed: number;
  /** Finished commands that the server still holds. Only libraries that run under `keeps` report it. */
  readonly kept?: number;
}

export interface Added {
  readonly id?: string;
  /** Under `outbox`, when `COMMIT` was sent. */
  readonly commitAt?: number;
}

export interface Producer {
  /** Resolves once the server has the command. */
  add(item: Item): Promise<Added>;
  addMany(items: readonly Item[]): Promise<unknown>;
  counts(): Promise<Counts>;
  /** Dispatches, and resolves with the handler's result. */
  request?(item: Item): Promise<unknown>;
  /** What a waiting command holds on the server. */
  payloadOf?(id: string): Promise<unknown>;
  /** Stores a schedule named after the item's number. `firstAt`, its next tick, is a multiple of `everyMs`. */
  schedule?(item: Item, timing: { everyMs: number; firstAt: number }): Promise<unknown>;
  close(): Promise<void>;
}

export interface Hooks {
  run(payload: Payload): Promise<unknown>;
  /** Called for each command once the server has recorded its outcome. */
  settled(): void;
  broke(error: unknown): void;
}

/** A worker, which starts out paused. */
export interface Consumer {
  /** Resolves with the time at which the connected worker was told to go. */
  resume(): Promise<number>;
  pause(): Promise<void>;
  close(): Promise<void>;
}

export interface Contender {
  producer(place: Place, setup: Setup): Promise<Producer>;
  consumer(place: Place, setup: Setup, hooks: Hooks): Promise<Consumer>;
}

export const TOP_PRIORITY = 10;
/** Longer than any sample, so that no debounced command falls due. */
export const DEBOUNCE_MS = 600_000;

export function concurrencyOf({ concurrency = 100 }: Setup): number {
  return concurrency;
}

/** Names for several queues. As hash tags, the first three lie on different shards of a three-shard cluster. */
export function queueTags(queues: number): string[] {
  return Array.from({ length: queues }, (_, index) => 'abc'[index] ?? `q${index}`);
}

/** Which of a list of queues an item goes to. */
export function queueFor<Queue>(queues: readonly Queue[], { payload }: Item): Queue {
  return queues[payload.n % queues.length] as Queue;
}

export function totalOf(counts: readonly Counts[]): Counts {
  const sum = (name: keyof Counts): number => counts.reduce((total, one) => total + (one[name] ?? 0), 0);
  return { unfinished: sum('unfinished'), failed: sum('failed'), kept: sum('kept') };
}

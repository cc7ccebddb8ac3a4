import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { until } from '@keelq/testkit';
import type { Item, Producer } from '../contenders/contender.js';
import { loadContender } from '../contenders/index.js';
import { Channel } from '../process/channel.js';
import { now } from '../process/clock.js';
import { itemMaker } from './items.js';
import { payloadMaker } from './payloads.js';
import type { QueueParams } from './rig.js';
import type { Calls, Progress, WorkerRequest } from './worker-process.js';
import { expectCount } from './workload.js';

const PATIENCE_MS = 30_000;
/** The workers note when they settled their last command, so asking seldom loses no precision. */
const ASK_EVERY_MS = 50;
const STALL_MS = 10_000;

/** Under `--cpu-prof`, a worker's profile goes into a folder inside its producer's. */
function flagsOf(worker: number): string[] {
  return process.execArgv.map((flag) => (flag.startsWith('--cpu-prof-dir=') ? `${flag}/worker-${worker}` : flag));
}

/** A producer in this process and workers in others, and the check that what went in came out. */
export class Fleet {
  readonly items: (count: number) => Item[];
  #owed = 0;

  private constructor(
    readonly params: QueueParams,
    readonly producer: Producer,
    private readonly workers: readonly Channel<WorkerRequest>[],
  ) {
    this.items = itemMaker(params);
  }

  /** The workers start out paused. */
  static async open(params: QueueParams, processes = 1): Promise<Fleet> {
    const producer = await (await loadContender(params)).producer(params.place, params);
    const program = new URL('./worker-process.js', import.meta.url);
    const workers = Array.from(
      { length: processes },
      (_, index) => new Channel<WorkerRequest>('its worker', program, flagsOf(index + 1)),
    );
    await Promise.all(workers.map((worker) => worker.ask({ open: params }, PATIENCE_MS)));
    return new Fleet(params, producer, workers);
  }

  /** Resolves with the time at which the first worker was told to go. */
  async resume(): Promise<number> {
    return Math.min(...(await this.#askAll<number>('resume')));
  }

  async pause(): Promise<void> {
    await this.#askAll('pause');
  }

  /** Of all the workers together. */
  async progress(): Promise<Progress> {
    const all = await this.#askAll<Progress>('progress');
    const sum = (name: keyof Progress): number => all.reduce((total, one) => total + one[name], 0);
    return {
      settled: sum('settled'),
      lastSettledAt: Math.max(...all.map(({ lastSettledAt }) => lastSettledAt)),
      cpuMicroseconds: sum('cpuMicroseconds'),
      residentBytes: sum('residentBytes'),
    };
  }

  /** Waits until so many commands have been settled, beyond those of earlier calls. */
  async untilSettled(count: number): Promise<Progress> {
    this.#owed += count;
    let latest = { settled: -1, at: 0 };
    for (; ; await sleep(ASK_EVERY_MS)) {
      const progress = await this.progress();
      if (progress.settled >= this.#owed) return progress;
      if (progress.settled !== latest.settled) latest = { settled: progress.settled, at: now() };
      if (now() - latest.at > STALL_MS) throw new Error(`The workers stalled with ${this.#owed - latest.settled} left`);
    }
  }

  /** Throws unless each item ran once and has left the server. Under `timesStarts`, gives their starts by number. */
  async check(items: readonly Item[]): Promise<Map<number, number | undefined>> {
    const all = await this.#askAll<Calls>('calls');
    const starts = new Map(all.flatMap(({ seen, startedAt }) => seen.map((n, call) => [n, startedAt[call]] as const)));
    const callCount = all.reduce((total, { seen }) => total + seen.length, 0);
    expectCount('handler calls', callCount, items.length);
    expectCount('commands that never ran', items.filter(({ payload }) => !starts.has(payload.n)).length, 0);
    for (const { lastPayload } of all) {
      const intact = !lastPayload || isDeepStrictEqual(lastPayload, payloadMaker(this.params.shape)(lastPayload.n));
      if (!intact) throw new Error('A payload changed');
    }
    await until(async () => (await this.producer.counts()).unfinished === 0, { what: 'the queue to be empty' });
    expectCount('failed commands', (await this.producer.counts()).failed, 0);
    return starts;
  }

  async close(): Promise<void> {
    await this.#askAll('close');
    await Promise.all([this.producer.close(), ...this.workers.map((worker) => worker.stop())]);
  }

  #askAll<Answer>(call: Extract<WorkerRequest, { call: string }>['call']): Promise<Answer[]> {
    return Promise.all(this.workers.map((worker) => worker.ask<Answer>({ call }, PATIENCE_MS)));
  }
}

import { isDeepStrictEqual } from 'node:util';
import { until } from '@keelq/testkit';
import type { Consumer, Counts, Item, Place, Producer, Setup } from '../contenders/contender.js';
import { type Library, loadContender } from '../contenders/index.js';
import { checkOrder, type ItemOptions, itemMaker } from './items.js';
import { type Behaviour, Ledger } from './ledger.js';
import { type Payload, payloadMaker } from './payloads.js';
import { expectCount, type Sample, type Session, untilQuiet } from './workload.js';

export interface QueueParams extends Setup, Behaviour, ItemOptions {
  readonly library: Library;
  readonly place: Place;
}

const SETTLING_MS = 3000;

/** A producer and a worker of one library, and the check that what went in came out. */
export class Rig {
  readonly items: (count: number) => Item[];
  readonly #payloadOf: (n: number) => Payload;

  private constructor(
    readonly params: QueueParams,
    readonly producer: Producer,
    readonly consumer: Consumer,
    readonly ledger: Ledger,
  ) {
    this.items = itemMaker(params);
    this.#payloadOf = payloadMaker(params.shape);
  }

  static async open(params: QueueParams): Promise<Rig> {
    const contender = await loadContender(params);
    const ledger = new Ledger(params);
    const producer = await contender.producer(params.place, params);
    const consumer = await contender.consumer(params.place, params, ledger.hooks);
    await untilQuiet();
    return new Rig(params, producer, consumer, ledger);
  }

  /** `work` dispatches `size` commands and has as many settled. This pauses the worker after it, and checks. */
  session(work: (size: number) => Promise<Sample>): Session {
    return {
      sample: async (size) => {
        const before = await this.producer.counts();
        this.ledger.clear();
        const sample = await work(size);
        await this.consumer.pause();
        await this.#check(size, before);
        return sample;
      },
      close: async () => {
        await this.consumer.close();
        await this.producer.close();
      },
    };
  }

  /** With a backlog the worker gets past `size` before it pauses, so this waits for two equal readings. */
  async #countsAtRest(owed: number): Promise<Counts> {
    let counts: Counts | undefined;
    let earlier = -1;
    const expected = (): number => owed - this.ledger.seen.length;
    const atRest = async (): Promise<Counts | false> => {
      counts = await this.producer.counts();
      const steady = counts.unfinished === earlier;
      earlier = counts.unfinished;
      return steady && counts.unfinished === expected() && counts;
    };
    return until(atRest, { timeoutMs: SETTLING_MS }).catch((error) => {
      if (counts) expectCount('unfinished commands', counts.unfinished, expected());
      throw error;
    });
  }

  async #check(size: number, before: Counts): Promise<void> {
    const { ledger, params } = this;
    const after = await this.#countsAtRest(before.unfinished + size);
    const { seen, lastPayload } = ledger;
    if (seen.length < size) expectCount('handler calls', seen.length, size);
    expectCount('different commands', new Set(seen).size, seen.length);
    expectCount('failed commands', after.failed - before.failed, 0);
    if (!isDeepStrictEqual(lastPayload, this.#payloadOf(seen.at(-1) as number))) throw new Error('A payload changed');
    if (params.keeps) expectCount('kept commands', (after.kept ?? 0) - (before.kept ?? 0), size);
    checkOrder(params.kind, seen);
  }
}

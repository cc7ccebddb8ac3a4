import { setTimeout as sleep } from 'node:timers/promises';
import { type Library, loadContender } from '../contenders/index.js';
import { timed } from '../process/clock.js';
import { itemMaker } from './items.js';
import { Ledger } from './ledger.js';
import { storeSchedules, timingAfter } from './schedules.js';
import { openServerInfo } from './server-info.js';
import { expectCount, type Session } from './workload.js';

/** An idle worker, alone on its server. */
export interface IdleCase {
  /** The start of its readings' names. */
  readonly name: string;
  readonly url: string;
  readonly queues: number;
  /** How many schedules are stored, none of which is due within the hour. */
  readonly schedules?: number;
}

export interface IdleParams {
  readonly library: Library;
  readonly cases: readonly IdleCase[];
  /** How long the workers are left alone before the counting starts. */
  readonly settleMs: number;
}

const DAY_MS = 86_400_000;
const HOUR_MS = 3_600_000;

async function openCase(library: Library, { name, url, queues, schedules = 0 }: IdleCase): Promise<Session> {
  const contender = await loadContender({ library });
  const place = { url, name: 'command' };
  const server = await openServerInfo(url);
  const makeItems = itemMaker({});
  if (schedules > 0) {
    const producer = await contender.producer(place, { queues });
    await storeSchedules(producer, makeItems(schedules), timingAfter(Date.now() + HOUR_MS));
    await producer.close();
  }
  const ledger = new Ledger({});
  const consumer = await contender.consumer(place, { queues, neverPaused: true }, ledger.hooks);
  await consumer.resume();

  /** A worker that had died would be the quietest of all, so each queue must still run a command. */
  async function expectAlive(): Promise<void> {
    expectCount('handler calls while idle', ledger.seen.length, 0);
    const producer = await contender.producer(place, { queues });
    const settled = ledger.untilSettled(queues);
    await Promise.all(makeItems(queues).map(producer.add));
    await settled;
    await producer.close();
    ledger.clear();
  }

  return {
    async sample(windowMs) {
      const before = await server.commands();
      const spanMs = await timed(() => sleep(windowMs));
      const commands = (await server.commands()) - before;
      const connections = await server.otherConnections();
      await expectAlive();
      return {
        spanMs,
        readings: { [`${name}Commands`]: (commands * DAY_MS) / spanMs, [`${name}Connections`]: connections },
      };
    },
    close: () => consumer.close().then(() => server.close()),
  };
}

/** Counts what idle workers ask of their servers, all in the same window. The size is its length in milliseconds. */
export async function open({ library, cases, settleMs }: IdleParams): Promise<Session> {
  const sessions = await Promise.all(cases.map((one) => openCase(library, one)));
  return {
    async sample(windowMs) {
      await sleep(settleMs);
      const samples = await Promise.all(sessions.map((session) => session.sample(windowMs)));
      return { spanMs: windowMs, readings: Object.assign({}, ...samples.map(({ readings }) => readings)) };
    },
    close: async () => void (await Promise.all(sessions.map((session) => session.close()))),
  };
}

import { setTimeout as sleep } from 'node:timers/promises';
import type { Item } from '../contenders/contender.js';
import { cpuMicroseconds, now } from '../process/clock.js';
import { Fleet } from './fleet.js';
import type { QueueParams } from './rig.js';
import { openServerInfo } from './server-info.js';
import { latencyOf, type Sample, type Session } from './workload.js';

export interface SteadyParams extends QueueParams {
  readonly perSecond: number;
  /** How many commands pass untimed first, at the same pace. */
  readonly warmUp: number;
}

/**
 * Commands arrive one by one at a fixed pace, for a worker in another process. No dispatch waits for the one before
 * it, so every contender gets the same load. The server must serve this contender alone, since its CPU time is read.
 */
export async function open(params: SteadyParams): Promise<Session> {
  const fleet = await Fleet.open({ ...params, timesStarts: true, neverPaused: true });
  const server = await openServerInfo(params.place.url);

  /** Resolves with the time of each call. */
  async function trickle(items: readonly Item[]): Promise<number[]> {
    const calledAt: number[] = [];
    let failure: unknown;
    let last: Promise<unknown> | undefined;
    const noteFailure = (error: unknown): void => {
      failure ??= error;
    };
    const start = now();
    for (const item of items) {
      const dueAt = start + (calledAt.length * 1000) / params.perSecond;
      // Commands that are late go out together, so the wait is rounded to keep them a little early.
      if (dueAt > now()) await sleep(Math.max(1, Math.floor(dueAt - now() - 0.5)));
      calledAt.push(now());
      last = fleet.producer.add(item).catch(noteFailure);
    }
    await last;
    if (failure) throw failure;
    return calledAt;
  }

  async function sample(size: number): Promise<Sample> {
    const items = fleet.items(size);
    const [workerBefore, serverBefore] = [await fleet.progress(), await server.cpuMicroseconds()];
    const [start, producerBefore] = [now(), cpuMicroseconds()];
    const calledAt = await trickle(items);
    const worker = await fleet.untilSettled(size);
    const producerCpu = (cpuMicroseconds() - producerBefore) / size;
    const serverCpu = ((await server.cpuMicroseconds()) - serverBefore) / size;
    const workerCpu = (worker.cpuMicroseconds - workerBefore.cpuMicroseconds) / size;
    const starts = await fleet.check(items);
    const waits = items.map(({ payload }, index) => (starts.get(payload.n) as number) - (calledAt[index] as number));
    const { spanMs, readings } = latencyOf(waits, worker.lastSettledAt - start);
    const costs = { cpu: producerCpu + workerCpu + serverCpu, producerCpu, workerCpu, serverCpu };
    return { spanMs, readings: { ...readings, ...costs, resident: worker.residentBytes / 1e6 } };
  }

  await fleet.resume();
  await sample(params.warmUp);
  return { sample, close: () => fleet.close().then(() => server.close()) };
}

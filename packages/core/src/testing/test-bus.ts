import { types } from 'node:util';
import { type CommandBus, codecOf, createCommandBus } from '../bus/bus.js';
import type { BusOptions } from '../bus/config.js';
import type { OutcomeEvent } from '../bus/events.js';
import { checkKnown, checkNumber, LIMITS } from '../limits.js';
import { createMemoryRepository, type MemoryRepository } from '../memory/repository.js';
import { nextTick, type Schedule } from '../schedules/schedule.js';
import { runPending } from '../worker/run-pending.js';
import { type DispatchLog, logWrites } from './dispatch-log.js';

export interface TestBusOptions
  extends Pick<BusOptions, 'handlers' | 'middleware' | 'codecs' | 'onEvent' | 'maxPayloadBytes'> {
  readonly schedules?: readonly Schedule[];
  /** Where the clock starts. Default: the present time. */
  readonly now?: Date | number;
}

/** A real bus over a memory repository. Its clock stands still, and nothing runs, until it is told to. */
export interface TestBus extends CommandBus, DispatchLog {
  readonly repository: MemoryRepository;
  /** Milliseconds since the epoch, on the bus's clock. */
  now(): number;
  /** Runs what is ready, and what those commands dispatch, as a worker would. Resolves with each run's outcome. */
  drain(): Promise<OutcomeEvent[]>;
  /** Moves the clock, and on the way runs each delayed command, retry and tick at the time it falls due. */
  advance(ms: number): Promise<OutcomeEvent[]>;
}

/** Storage forgets a schedule that nobody has looked at for a month. */
const LONGEST_STEP_MS = 7 * 86_400_000;

export function createTestBus(options: TestBusOptions = {}): TestBus {
  checkKnown('createTestBus', options, [
    'handlers',
    'middleware',
    'codecs',
    'onEvent',
    'maxPayloadBytes',
    'schedules',
    'now',
  ]);
  const { schedules = [], now: start = Date.now(), ...busOptions } = options;
  const startedAt = Math.floor(checkNumber('now', types.isDate(start) ? start.getTime() : start, 0, 8.64e15));
  const memory = createMemoryRepository({ now: () => startedAt });
  const { writer, log } = logWrites(memory.writer, () => codecOf(bus));
  let now = startedAt;
  const repository: MemoryRepository = {
    ...memory,
    writer,
    advance(ms) {
      memory.advance(ms);
      now += ms;
    },
  };
  const bus = createCommandBus({ ...busOptions, repository });
  const queues = [...new Set(busOptions.handlers?.map(({ policy }) => policy.queue))];
  // A bus without handlers works no queue of the user's, so that its commands stay as they were dispatched.
  const drain = (): Promise<OutcomeEvent[]> =>
    runPending(bus, { schedules, queues: queues.length > 0 ? queues : ['keelq-test-bus'] });

  async function nextStop(end: number): Promise<number> {
    const pages = queues.map((queue) => memory.inspector.list({ queue, state: 'delayed', limit: 1 }));
    const dueTimes = (await Promise.all(pages)).map(({ commands }) => commands[0]?.dueAt ?? end);
    const ticks = schedules.map(({ timing }) => nextTick(timing, now) ?? end);
    return Math.min(end, now + LONGEST_STEP_MS, ...dueTimes, ...ticks);
  }

  async function advance(ms: number): Promise<OutcomeEvent[]> {
    const end = now + Math.ceil(checkNumber('ms', ms, 0, LIMITS.delayMs));
    const outcomes = [await drain()];
    while (now < end) {
      repository.advance((await nextStop(end)) - now);
      outcomes.push(await drain());
    }
    return outcomes.flat();
  }

  return Object.assign(bus, log, { repository, now: () => now, drain, advance });
}

import { types } from 'node:util';
import { assembleBus, type CommandBus } from '../bus/bus.js';
import { type BusOptions, toBusConfig } from '../bus/config.js';
import type { OutcomeEvent } from '../bus/events.js';
import { codecOf } from '../bus/internals.js';
import { checkKnown, checkNumber, LIMITS } from '../limits.js';
import { createMemoryRepository, type MemoryRepository } from '../memory/repository.js';
import type { Schedule } from '../schedules/schedule.js';
import { runPending } from '../worker/run-pending.js';
import { type DispatchLog, logWrites } from './dispatch-log.js';

const BUS_OPTIONS = [
  'handlers',
  'middleware',
  'codecs',
  'onEvent',
  'maxPayloadBytes',
  'keepCompleted',
  'keepFailed',
] as const;

export interface TestBusOptions extends Pick<BusOptions, (typeof BUS_OPTIONS)[number]> {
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
  /** Moves the clock, and on the way runs each delayed command, retry, sleep and tick at the time it falls due. */
  advance(ms: number): Promise<OutcomeEvent[]>;
}

export function createTestBus(options: TestBusOptions = {}): TestBus {
  checkKnown('createTestBus', options, [...BUS_OPTIONS, 'schedules', 'now']);
  const { schedules = [], now: start = Date.now(), ...busOptions } = options;
  const startedAt = Math.floor(checkNumber('now', types.isDate(start) ? start.getTime() : start, 0, 8.64e15));
  const memory = createMemoryRepository({ now: () => startedAt });
  const { writer, work, log } = logWrites(memory, () => codecOf(bus));
  let now = startedAt;
  const repository: MemoryRepository = {
    ...memory,
    writer,
    work,
    advance(ms) {
      memory.advance(ms);
      now += ms;
    },
  };
  const bus = assembleBus({ ...toBusConfig({ ...busOptions, repository }), skipsTransactions: true });

  /** A handler may dispatch to a queue that nothing has used yet, so it goes on until no new queue appears. */
  async function drain(): Promise<OutcomeEvent[]> {
    const outcomes: OutcomeEvent[][] = [];
    let worked: string[] = [];
    for (let queues = await memory.inspector.queues(); queues.length > worked.length; ) {
      outcomes.push(await runPending(bus, { schedules, queues }));
      worked = queues;
      queues = await memory.inspector.queues();
    }
    return outcomes.flat();
  }

  async function advance(ms: number): Promise<OutcomeEvent[]> {
    const end = now + Math.ceil(checkNumber('ms', ms, 0, LIMITS.delayMs));
    const outcomes = [await drain()];
    while (now < end) {
      repository.advance(Math.min(end, memory.nextDueAt() ?? end) - now);
      outcomes.push(await drain());
    }
    return outcomes.flat();
  }

  return Object.assign(bus, log, { repository, now: () => now, drain, advance });
}

import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { type CommandBus, createCommandBus } from '../../bus/bus.js';
import type { BusEvent } from '../../bus/events.js';
import type { Handler } from '../../command/handler.js';
import { DEFAULT_QUEUE } from '../../limits.js';
import type {
  CommandDetail,
  CommandFilter,
  CommandState,
  Inspector,
  ListQuery,
  OperatorAction,
  QueueStatus,
} from '../../storage/inspector.js';
import type { QueueRepository } from '../../storage/repository.js';
import type { Watch } from '../../storage/results.js';
import type { NewCommand, Write } from '../../storage/writer.js';
import type { WorkerOptions } from '../../worker/options.js';
import { startWorker } from '../../worker/worker.js';
import { Claimer, type ClaimerOptions, idsOf } from './claimer.js';

export type Cases = Record<string, (rig: Rig) => Promise<void>>;

/** An id, or an id with the fields that differ from a plain command's. */
type Spec = string | (Partial<NewCommand> & { id: string });

/** Longer than any test. */
export const HOUR = 3_600_000;

const GIVE_UP_AFTER_MS = 20_000;

/** What a case works with. Unless told otherwise, every method is about the default queue. */
export class Rig {
  readonly repository: QueueRepository;
  readonly inspector: Inspector;
  /** A producer. */
  readonly bus: CommandBus;
  /** Those of all the workers. */
  readonly events: BusEvent[] = [];
  readonly #closers: (() => Promise<void>)[] = [];

  constructor(repository: QueueRepository) {
    this.repository = repository;
    this.inspector = repository.inspector;
    this.bus = createCommandBus({ repository });
  }

  /** Resolves with the positions of the duplicates. */
  async write(...specs: Spec[]): Promise<readonly number[]> {
    return (await this.writeFully(...specs)).duplicates;
  }

  writeFully(...specs: Spec[]): Promise<Write> {
    const commands = specs.map(commandOf);
    return this.repository.writer.write(commands[0]?.queue ?? DEFAULT_QUEUE, commands);
  }

  async claimer(options: ClaimerOptions = {}): Promise<Claimer> {
    const claimer = new Claimer(`worker-${this.#closers.length}`, options);
    this.#closers.push(async () => claimer.session?.leave());
    await claimer.open(this.repository.work);
    return claimer;
  }

  /** A watch that has yet to be started. */
  watch(id: string, onChange?: () => void): Watch {
    const watch = this.repository.results.watch(DEFAULT_QUEUE, id, onChange);
    this.#closers.push(async () => watch.stop());
    return watch;
  }

  /** A watch on a pending command, once it is registered. */
  async watching(id: string): Promise<Watch> {
    let registered = false;
    const watch = this.watch(id, () => {
      registered = true;
    });
    watch.start(false);
    await until(() => registered, 'the watch to be registered');
    return watch;
  }

  /** Ends its lease as a crash would, and gives it a new one. */
  async crash(claimer: Claimer): Promise<void> {
    await this.inspector.releaseWorker(claimer.id);
    await claimer.newLease();
  }

  async startWorkers(count: number, handlers: readonly Handler[], options?: WorkerOptions): Promise<void> {
    const bus = createCommandBus({
      repository: this.repository,
      handlers,
      onEvent: (event) => this.events.push(event),
    });
    for (let started = 0; started < count; started++) {
      const worker = await startWorker(bus, options);
      this.#closers.push(() => worker.stop({ graceMs: 0 }));
    }
  }

  /** Waits until the workers have emitted so many events of a type. */
  seen(type: BusEvent['type'], count = 1): Promise<void> {
    return until(() => this.events.filter((event) => event.type === type).length >= count, `${count} "${type}"`);
  }

  status(): Promise<QueueStatus> {
    return this.inspector.status(DEFAULT_QUEUE);
  }

  /** Waits until storage's clock has moved on so far. */
  async pass(ms: number): Promise<void> {
    const end = (await this.status()).now + ms;
    await until(async () => (await this.status()).now > end);
  }

  find(id: string): Promise<CommandDetail | undefined> {
    return this.inspector.find(DEFAULT_QUEUE, id);
  }

  apply(action: OperatorAction, ...ids: string[]): Promise<number> {
    return this.inspector.apply(action, DEFAULT_QUEUE, ids);
  }

  /** The ids on all the pages. */
  async list(state: CommandState, query: Partial<ListQuery> = {}): Promise<string[]> {
    const ids: string[] = [];
    let cursor: string | undefined;
    do {
      const page = await this.inspector.list({ queue: DEFAULT_QUEUE, state, cursor, ...query });
      assert.ok(page.commands.length <= (query.limit ?? 50), 'A page is over its limit');
      ids.push(...idsOf(page.commands));
      cursor = page.cursor;
    } while (cursor !== undefined);
    return ids;
  }

  async select(from: 'pending' | CommandState, filter?: CommandFilter): Promise<string[]> {
    const ids: string[] = [];
    for await (const page of this.inspector.select(DEFAULT_QUEUE, from, filter)) ids.push(...page);
    return ids;
  }

  /** A state that is left out must be empty. */
  async assertCounts(counts: Partial<QueueStatus['counts']>): Promise<void> {
    const none = { ready: 0, running: 0, delayed: 0, blocked: 0, waiting: 0, failed: 0, completed: 0 };
    assert.deepEqual((await this.status()).counts, { ...none, ...counts });
  }

  async close(): Promise<void> {
    await Promise.all(this.#closers.map((close) => close()));
  }
}

export function commandOf(spec: Spec): NewCommand {
  const plain = { idGiven: true, name: 'job', queue: DEFAULT_QUEUE, payload: '1' };
  return { ...plain, ...(typeof spec === 'string' ? { id: spec } : spec) };
}

export async function until(condition: () => boolean | Promise<boolean>, what = String(condition)): Promise<void> {
  const deadline = performance.now() + GIVE_UP_AFTER_MS;
  while (!(await condition())) {
    assert.ok(performance.now() < deadline, `Gave up waiting for ${what}`);
    await sleep(5);
  }
}

export function range(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

/** Fails unless the fields that are given are equal. */
export function assertFields<T extends object>(actual: T | undefined, expected: Partial<T>): void {
  const keys = Object.keys(expected) as (keyof T)[];
  assert.deepEqual(actual && Object.fromEntries(keys.map((key) => [key, actual[key]])), expected);
}

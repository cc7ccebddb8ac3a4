import {
  type Command,
  type CommandBus,
  type CommandDefinition,
  createCommandBus,
  type DispatchOptions,
  defineCommand,
  defineSchedule,
  type EventStream,
  handle,
  type ListEntry,
  startWorker,
} from '@keelq/core';
import { createRedisRepository, type RedisRepository } from '@keelq/redis-repo';
import { startOf } from '../process/clock.js';
import type { Payload } from '../workloads/payloads.js';
import {
  type Consumer,
  type Contender,
  type Counts,
  concurrencyOf,
  DEBOUNCE_MS,
  type Hooks,
  type Item,
  type Place,
  type Producer,
  queueFor,
  queueTags,
  type Setup,
  totalOf,
} from './contender.js';

type Definition = CommandDefinition<Payload>;

/** Longer than any scenario, so that nothing expires in one. */
export const KEEP_ALL = { ageMs: 3_600_000 };

export function repositoryAt({ url, name: prefix }: Place): RedisRepository {
  return createRedisRepository({ url, prefix });
}

/** One attempt, as the peers make by default, so that a failing handler runs once everywhere. */
export function definitionsOf({ queues, keeps }: Setup): Definition[] {
  const options = { maxAttempts: 1, ...(keeps && { keepCompleted: KEEP_ALL }) };
  if (!queues) return [defineCommand<Payload>('job', options)];
  return queueTags(queues).map((queue) => defineCommand<Payload>(`job-${queue}`, { ...options, queue }));
}

function optionsOf({ debounceKey, priority, runAt, orderingKey, tenant }: Item): DispatchOptions | undefined {
  if (debounceKey) return { debounce: { key: debounceKey, waitMs: DEBOUNCE_MS } };
  return priority || runAt || orderingKey || tenant ? { priority, runAt, orderingKey, tenant } : undefined;
}

async function producer(place: Place, setup: Setup): Promise<Producer> {
  const repository = repositoryAt(place);
  const { inspector } = repository;
  const bus = createCommandBus({ repository });
  const definitions = definitionsOf(setup);
  const commandOf = (item: Item): Command => queueFor(definitions, item)(item.payload);

  function entryOf(item: Item): ListEntry {
    const options = optionsOf(item);
    return options ? { command: commandOf(item), options } : commandOf(item);
  }

  async function countsOf({ policy }: Definition): Promise<Counts> {
    const { ready, running, delayed, blocked, failed, completed } = (await inspector.status(policy.queue)).counts;
    return { unfinished: ready + running + delayed + blocked, failed, kept: completed };
  }

  return {
    add: (item) => bus.dispatch(commandOf(item), optionsOf(item)),
    addMany: (items) => bus.dispatchMany(items.map(entryOf)),
    counts: async () => totalOf(await Promise.all(definitions.map(countsOf))),
    request: (item) => bus.request(commandOf(item)),
    payloadOf: async (id) => (await inspector.find('default', id))?.payload,
    schedule: (item, { everyMs }) =>
      bus.schedules.upsert(defineSchedule(`schedule-${item.payload.n}`, commandOf(item), { everyMs })),
    close: () => repository.close(),
  };
}

async function readEvents(bus: CommandBus, hooks: Hooks): Promise<EventStream> {
  const stream = bus.events({ queues: ['default'] });
  await stream.open();
  async function read(): Promise<void> {
    for await (const event of stream) {
      if (event.type === 'missed') throw new Error(`The reader missed ${event.count} events`);
      if (event.type === 'succeeded') hooks.settled();
    }
  }
  read().catch(hooks.broke);
  return stream;
}

async function consumer(place: Place, setup: Setup, hooks: Hooks): Promise<Consumer> {
  const repository = repositoryAt(place);
  const definitions = definitionsOf(setup);
  const bus = createCommandBus({
    repository,
    handlers: definitions.map((definition) => handle(definition, hooks.run)),
    onEvent(event) {
      if (event.type === 'storage-down') hooks.broke(event.error);
      else if (!setup.events && (event.type === 'succeeded' || event.type === 'failed')) hooks.settled();
    },
  });
  async function setPaused(paused: boolean): Promise<void> {
    await Promise.all(definitions.map(({ policy }) => repository.inspector.setPaused(policy.queue, paused)));
  }
  await setPaused(true);
  const events = setup.events ? await readEvents(bus, hooks) : undefined;
  const worker = await startWorker(bus, { concurrency: concurrencyOf(setup), prefetch: setup.prefetch });
  return {
    resume: () => startOf(() => setPaused(false)),
    pause: () => setPaused(true),
    async close() {
      events?.close();
      await worker.stop();
      await repository.close();
    },
  };
}

export const contender: Contender = { producer, consumer };

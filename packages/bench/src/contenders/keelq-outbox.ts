// keelq with every dispatch made in a Postgres transaction. A relay then moves the rows to Redis.
import { type CommandDefinition, createCommandBus } from '@keelq/core';
import { createPostgresRepository } from '@keelq/postgres-repo';
import type { Payload } from '../workloads/payloads.js';
import type { Consumer, Contender, Hooks, Place, Producer, Setup } from './contender.js';
import { definitionsOf, contender as direct, repositoryAt } from './keelq.js';
import { inTransaction, openPool, vacuum } from './postgres.js';
import { restarting } from './restarting.js';

async function producer(place: Place, setup: Setup): Promise<Producer> {
  const pool = await openPool(place);
  const database = createPostgresRepository({ pool, table: place.name, relay: setup.outbox === 'producer' });
  await database.setUp();
  const repository = repositoryAt(place);
  const bus = createCommandBus({ repository, outbox: database });
  const queue = await direct.producer(place, setup);
  const Job = definitionsOf(setup)[0] as CommandDefinition<Payload>;
  return {
    add: ({ payload }) => inTransaction(pool, (transaction) => bus.dispatch(Job(payload), { transaction })),
    addMany(items) {
      const commands = items.map(({ payload }) => Job(payload));
      return inTransaction(pool, (transaction) => bus.dispatchMany(commands, { transaction }));
    },
    async counts() {
      const rows = (await database.outbox.backlog()).count;
      const { unfinished, failed } = await queue.counts();
      return { unfinished: unfinished + rows, failed };
    },
    async close() {
      await Promise.all([repository.close(), queue.close()]);
      await database.close();
      await pool.end();
    },
  };
}

/** Here it is the relay that is paused and resumed, so that a backlog waits in Postgres. */
async function consumer(place: Place, setup: Setup, hooks: Hooks): Promise<Consumer> {
  const worker = await direct.consumer(place, setup, hooks);
  if (setup.outbox === 'producer') return worker;
  await worker.resume();
  const pool = await openPool(place);
  const relay = restarting(async () => {
    await vacuum(pool, place.name);
    const repository = repositoryAt(place);
    const outbox = createPostgresRepository({ pool, table: place.name });
    // A repository connects on its first call, which is not to be timed.
    await repository.inspector.queues();
    return {
      start: () =>
        createCommandBus({
          repository,
          outbox,
          onEvent: (event) => event.type === 'relay-failed' && hooks.broke(event.error),
        }),
      stop: () => repository.close().then(() => outbox.close()),
    };
  });
  return {
    ...relay,
    async close() {
      await relay.close();
      await Promise.all([worker.close(), pool.end()]);
    },
  };
}

export const contender: Contender = { producer, consumer };

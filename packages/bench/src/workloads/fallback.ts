import { join } from 'node:path';
import { createCommandBus, defineCommand } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';
import { createSqliteRepository, type SqliteRepository } from '@keelq/sql-repo';
import { freePort, tempDir, until } from '@keelq/testkit';
import { now, timed } from '../process/clock.js';
import { itemMaker } from './items.js';
import type { Payload } from './payloads.js';
import { expectCount, rateOf, type Session, withCallers } from './workload.js';

export interface FallbackParams {
  /** Times the move of the parked commands to this server, and not their dispatch. */
  readonly replayTo?: string;
}

const CALLERS = 100;
const Job = defineCommand<Payload>('job');

/** Dispatches while nothing listens on the server's port, once the outage has been noticed. */
export async function open({ replayTo }: FallbackParams): Promise<Session> {
  const down = createRedisRepository({ url: `redis://127.0.0.1:${await freePort()}` });
  const database = createSqliteRepository({ path: join(tempDir(), 'parked.db') });
  const bus = createCommandBus({ repository: down, fallback: database });
  const taken = async (): Promise<number> => (await database.getPendingCommands()).size;
  const makeItems = itemMaker({});

  async function dispatchAll(size: number): Promise<number> {
    const items = makeItems(size);
    const before = await taken();
    const spanMs = await timed(() => withCallers(CALLERS, items, ({ payload }) => bus.dispatch(Job(payload))));
    expectCount('parked commands', (await taken()) - before, size);
    return spanMs;
  }

  await dispatchAll(1);
  return {
    async sample(size) {
      const spanMs = await dispatchAll(size);
      return replayTo ? rateOf(await taken(), await replay(database, replayTo)) : rateOf(size, spanMs);
    },
    close: () => down.close().then(() => database.close()),
  };
}

/** A producer that starts while the server is up moves what an earlier one parked. */
async function replay(database: SqliteRepository, url: string): Promise<number> {
  const repository = createRedisRepository({ url });
  const ready = async (): Promise<number> => (await repository.inspector.status('default')).counts.ready;
  const parked = (await database.getPendingCommands()).size;
  const before = await ready();
  let [replayed, endedAt] = [0, 0];
  const start = now();
  createCommandBus({
    repository,
    fallback: database,
    onEvent(event) {
      if (event.type === 'replayed') [replayed, endedAt] = [replayed + event.count, now()];
    },
  });
  await until(() => replayed >= parked, { what: 'the replay', timeoutMs: 60_000 });
  expectCount('replayed commands', (await ready()) - before, parked);
  expectCount('commands still parked', (await database.getPendingCommands()).size, 0);
  await repository.close();
  return endedAt - start;
}

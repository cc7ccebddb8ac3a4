import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createPostgresRepository, type PostgresRepository } from '@keelq/postgres-repo';
import {
  type Child,
  type FaultProxy,
  type PostgresServer,
  type RedisServer,
  startNode,
  startPostgres,
  startProxy,
  until,
} from '@keelq/testkit';
import type { OutboxOrder } from './outbox-producer.js';

const RELAYS = 2;
/** Is in every request that sends rows or has their marks forgotten. */
const MARK = 'parked:';
/** How long a fault waits for the relay's next such request. */
const AMBUSH_MS = 1000;
/** After the last fault, the table is judged as it stands by then. */
const DRAIN_MS = 45_000;

export interface Relay {
  readonly proxy: FaultProxy;
  child: Child;
}

/** Postgres, a producer that dispatches in its transactions, and the relays, with the faults that strike them. */
export class OutboxStage {
  readonly relays: Relay[] = [];
  readonly postgres: PostgresServer;
  readonly #database: PostgresRepository;
  #producer: Child | undefined;

  private constructor(postgres: PostgresServer) {
    this.postgres = postgres;
    this.#database = createPostgresRepository({ url: postgres.url });
  }

  static async open(
    redis: RedisServer,
    folder: string,
    load: Pick<OutboxOrder, 'durationMs' | 'seed'>,
  ): Promise<OutboxStage> {
    const stage = new OutboxStage(await startPostgres());
    await stage.#database.setUp();
    for (let index = 0; index < RELAYS; index++) stage.relays.push(stage.#startRelay(await startProxy(redis)));
    const journal = join(folder, 'producer-outbox');
    const order: OutboxOrder = { ...load, redisUrl: redis.url, postgresUrl: stage.postgres.url, journal };
    stage.#producer = startNode(new URL('outbox-producer.js', import.meta.url), { args: [JSON.stringify(order)] });
    await stage.#producer.waitForOutput('started', { timeoutMs: 120_000 });
    return stage;
  }

  /** Aims at the moment when Redis has carried out a step and the relay does not know yet. */
  async killRelay(relay: Relay): Promise<void> {
    const { child, proxy } = relay;
    await Promise.race([proxy.cutReply(MARK, { beforeCut: () => child.kill('SIGKILL') }), sleep(AMBUSH_MS)]);
    await child.kill('SIGKILL');
    await proxy.heal();
    Object.assign(relay, this.#startRelay(proxy));
  }

  /** The other relay moves the same rows meanwhile, and their commands run. */
  async delayRelay({ proxy }: Relay): Promise<void> {
    void proxy.holdRequest(MARK).then(({ release }) => sleep(1500).then(release));
  }

  async restartPostgres(): Promise<void> {
    await this.postgres.kill();
    await sleep(500);
    await this.postgres.start();
  }

  /** Waits until the producer has ended and the table is empty. Rows that stay in it show as lost commits. */
  async drain(): Promise<void> {
    await Promise.all(this.relays.map(({ proxy }) => proxy.heal()));
    if ((await this.#producer?.exited)?.code !== 0)
      throw new Error(`The outbox producer crashed:\n${this.#producer?.stderr}`);
    const isEmpty = async (): Promise<boolean> => (await this.#database.outbox.backlog()).count === 0;
    await until(isEmpty, { timeoutMs: DRAIN_MS }).catch(() => {});
    for (const { child } of this.relays) if (!child.running) throw new Error(`A relay crashed:\n${child.stderr}`);
  }

  async close(): Promise<void> {
    await Promise.all(this.relays.flatMap(({ child, proxy }) => [child.kill('SIGKILL'), proxy.close()]));
    await this.#database.close();
    await this.postgres.close();
  }

  #startRelay(proxy: FaultProxy): Relay {
    const args = [proxy.url, this.postgres.url];
    return { proxy, child: startNode(new URL('outbox-relay.js', import.meta.url), { args }) };
  }
}

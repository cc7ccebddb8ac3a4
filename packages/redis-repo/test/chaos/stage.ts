import { join } from 'node:path';
import { type Child, type FaultProxy, type RedisServer, startNode, startProxy, startRedis } from '@keelq/testkit';
import type { Absence } from './evidence.js';
import { OutboxStage } from './outbox-stage.js';
import type { ProducerOrder } from './producer.js';

const PRODUCERS = 3;
const WORKERS = 4;
const START = { timeoutMs: 120_000 };

/** A process, and the proxy through which it alone reaches the server. */
export interface Actor {
  readonly proxy: FaultProxy;
  name: string;
  child: Child;
}

/** The server and the processes around it. */
export class Stage {
  readonly producers: Actor[] = [];
  readonly workers: Actor[] = [];
  readonly absences: Absence[] = [];
  readonly redis: RedisServer;
  readonly outbox: OutboxStage;
  readonly #folder: string;
  #lives = 0;

  private constructor(redis: RedisServer, outbox: OutboxStage, folder: string) {
    this.redis = redis;
    this.outbox = outbox;
    this.#folder = folder;
  }

  /** The journals go into `folder`. */
  static async open(folder: string, load: Omit<ProducerOrder, 'url' | 'journal'>): Promise<Stage> {
    // The schedule rewrites the append-only file, and could not while the server does so by itself.
    const redis = await startRedis({ appendOnly: 'always', args: ['--auto-aof-rewrite-percentage', '0'] });
    const stage = new Stage(redis, await OutboxStage.open(redis, folder, load), folder);
    for (let index = 0; index < WORKERS; index++) stage.workers.push(stage.startWorker(await startProxy(stage.redis)));
    await allStarted(stage.workers);
    for (let index = 0; index < PRODUCERS; index++) {
      const proxy = await startProxy(stage.redis);
      const name = `producer-${index}`;
      const share = { count: Math.floor((load.count + index) / PRODUCERS), seed: load.seed + 1 + index };
      const order: ProducerOrder = { ...load, ...share, url: proxy.url, journal: join(folder, name) };
      const child = startNode(new URL('producer.js', import.meta.url), { args: [JSON.stringify(order)] });
      stage.producers.push({ proxy, name, child });
    }
    await allStarted(stage.producers);
    return stage;
  }

  get actors(): Actor[] {
    return [...this.producers, ...this.workers];
  }

  startWorker(proxy: FaultProxy): Actor {
    const name = `worker-${this.#lives++}`;
    const child = startNode(new URL('worker.js', import.meta.url), { args: [proxy.url, join(this.#folder, name)] });
    return { proxy, name, child };
  }

  async close(): Promise<void> {
    await Promise.all(this.actors.flatMap(({ child, proxy }) => [child.kill('SIGKILL'), proxy.close()]));
    await this.outbox.close();
    await this.redis.close();
  }
}

async function allStarted(actors: readonly Actor[]): Promise<void> {
  await Promise.all(actors.map(({ child }) => child.waitForOutput('started', START)));
}

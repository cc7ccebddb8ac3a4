import { join } from 'node:path';
import { type Child, type FaultProxy, type RedisServer, startNode, startProxy, startRedis } from '@keelq/testkit';
import type { Absence } from './evidence.js';
import { OutboxStage } from './outbox-stage.js';
import type { ProducerOrder } from './producer.js';

const PRODUCERS = 3;
/** The two services share the default queue, and each has commands that the other cannot handle. */
const SERVICES = ['shop', 'shop', 'shop', 'billing', 'billing'];
const START = { timeoutMs: 120_000 };

type Load = Omit<ProducerOrder, 'url' | 'journal'>;

/** A process, and the proxy through which it alone reaches the server. */
export interface Actor {
  readonly proxy: FaultProxy;
  name: string;
  child: Child;
}

export interface Worker extends Actor {
  readonly service: string;
}

/** The server and the processes around it. */
export class Stage {
  readonly producers: Actor[] = [];
  readonly workers: Worker[] = [];
  readonly followers: Actor[] = [];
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
  static async open(folder: string, load: Load): Promise<Stage> {
    // The schedule rewrites the append-only file, and could not while the server does so by itself.
    const redis = await startRedis({ appendOnly: 'always', args: ['--auto-aof-rewrite-percentage', '0'] });
    const stage = new Stage(redis, await OutboxStage.open(redis, folder, load), folder);
    // The outbox is already being filled, so the follower must listen before any worker starts.
    await stage.#startFollower();
    for (const service of SERVICES) stage.workers.push(stage.startWorker(await startProxy(redis), service));
    await allStarted(stage.workers);
    for (let index = 0; index < PRODUCERS; index++) {
      const share = { count: Math.floor((load.count + index) / PRODUCERS), seed: load.seed + 1 + index };
      await stage.#startProducer('producer.js', `producer-${index}`, { ...load, ...share });
    }
    await stage.#startProducer('feature-producer.js', 'plans', load);
    await allStarted(stage.producers);
    return stage;
  }

  async #startProducer(file: string, name: string, load: Load): Promise<void> {
    const proxy = await startProxy(this.redis);
    const order: ProducerOrder = { ...load, url: proxy.url, journal: join(this.#folder, name) };
    const child = startNode(new URL(file, import.meta.url), { args: [JSON.stringify(order)] });
    this.producers.push({ proxy, name, child });
  }

  async #startFollower(): Promise<void> {
    const [name, proxy] = ['follower', await startProxy(this.redis)];
    const child = startNode(new URL('follower.js', import.meta.url), { args: [proxy.url, join(this.#folder, name)] });
    this.followers.push({ proxy, name, child });
    await allStarted(this.followers);
  }

  /** Waits until they have read every event so far. */
  async endFollowers(): Promise<void> {
    for (const { name, child } of this.followers) {
      await child.kill('SIGTERM');
      if ((await child.exited).code !== 0) throw new Error(`${name} crashed:\n${child.stderr}`);
    }
  }

  get actors(): Actor[] {
    return [...this.producers, ...this.workers, ...this.followers];
  }

  startWorker(proxy: FaultProxy, service: string): Worker {
    const name = `worker-${this.#lives++}`;
    const child = startNode(new URL('worker.js', import.meta.url), {
      args: [proxy.url, join(this.#folder, name), service],
    });
    return { proxy, name, child, service };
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

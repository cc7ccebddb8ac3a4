import { join } from 'node:path';
import {
  measureRoundTrip,
  type RedisOptions,
  type RedisServer,
  startDelayProxy,
  startPostgres,
  startRedis,
} from '@keelq/testkit';
import type { Job } from '../workloads/index.js';
import { Agent, PATIENCE_MS } from './agent.js';

interface Closable {
  close(): Promise<void>;
}

/** An address that seems further away than it is. */
export interface Distant extends Closable {
  readonly url: string;
  readonly note: string;
}

export interface LabOptions {
  /** Runs only the contenders whose name holds this. */
  readonly only?: string;
  readonly profileFolder?: string;
}

/** Postgres is set to promise what the Redis beside it does, by that server's `appendfsync`. */
const DURABILITY = {
  none: { fsync: 'off', synchronous_commit: 'off' },
  everysec: { fsync: 'on', synchronous_commit: 'off' },
  always: { fsync: 'on', synchronous_commit: 'on' },
};

/** Each contender on Postgres keeps up to two full pools open. */
const POSTGRES_CONNECTIONS = '250';

async function closeAll(started: Iterable<Promise<Closable>>): Promise<void> {
  await Promise.allSettled([...started].map(async (one) => (await one).close()));
}

/** The servers and processes of a run. Each is started when a scenario first needs it. */
export class Lab {
  readonly #kept = new Map<string, Promise<Closable>>();
  readonly #ofScenario: Promise<Closable>[] = [];
  readonly #agents = new Map<string, Agent>();
  readonly #options: LabOptions;

  constructor(options: LabOptions = {}) {
    this.#options = options;
  }

  /** Whether a contender takes part in this run. */
  runs(name: string): boolean {
    return name.toLowerCase().includes((this.#options.only ?? '').trim().toLowerCase());
  }

  /** Starts something once, and keeps it for later scenarios. */
  keep<Kept extends Closable>(name: string, start: () => Promise<Kept>): Promise<Kept> {
    const kept = this.#kept.get(name) ?? start();
    this.#kept.set(name, kept);
    return kept as Promise<Kept>;
  }

  /** Has something closed when the scenario ends, so that its background work disturbs no other. */
  forScenario<Started extends Closable>(starting: Promise<Started>): Promise<Started> {
    this.#ofScenario.push(starting);
    return starting;
  }

  /** A server that is filled once. */
  fixture(name: string, fill: (server: RedisServer) => Promise<unknown>): Promise<RedisServer> {
    return this.keep(name, async () => {
      const server = await startRedis();
      await fill(server).catch((error) => server.close().then(() => Promise.reject(error)));
      return server;
    });
  }

  async emptyServer(): Promise<RedisServer> {
    const server = await this.keep('empty', () => startRedis());
    await server.call('FLUSHALL');
    return server;
  }

  newServer(options?: RedisOptions): Promise<RedisServer> {
    return this.forScenario(startRedis(options));
  }

  /** Resolves with its URL. */
  async newPostgres(beside: RedisOptions['appendOnly'] | 'none' = 'none'): Promise<string> {
    const settings = { ...DURABILITY[beside], max_connections: POSTGRES_CONNECTIONS };
    return (await this.forScenario(startPostgres({ settings }))).url;
  }

  distant(server: RedisServer, roundTripMs: number): Promise<Distant> {
    return this.keep(`${server.url} at ${roundTripMs}`, async () => {
      const { url, close } = await startDelayProxy(server, { roundTripMs });
      return { url, close, note: `measured round trip ${(await measureRoundTrip(url)).toFixed(2)} ms` };
    });
  }

  /** Runs a workload once, untimed, in a process that is no contender's. */
  async runOnce(job: Job, size: number): Promise<void> {
    const agent = new Agent('fixture', undefined);
    try {
      const session = await agent.open(job, PATIENCE_MS.long);
      await session.sample(size);
      await session.close();
    } finally {
      await agent.stop();
    }
  }

  /** The contender's process. It serves until `stopAgents`, and `label` names the folder of its profile. */
  agent(name: string, label: string): Agent {
    const { profileFolder } = this.#options;
    const folder = profileFolder && join(profileFolder, `${label}-${name}`.replace(/[^\w.-]+/g, '-'));
    const agent = this.#agents.get(name) ?? new Agent(name, folder);
    this.#agents.set(name, agent);
    return agent;
  }

  async stopAgents(): Promise<void> {
    await Promise.all([...this.#agents.values()].map((agent) => agent.stop()));
    this.#agents.clear();
  }

  async endScenario(): Promise<void> {
    // A profile is of one scenario only.
    if (this.#options.profileFolder) await this.stopAgents();
    await closeAll(this.#ofScenario.splice(0));
  }

  /** Ends everything. The lab can be used again, and then starts afresh. */
  async close(): Promise<void> {
    await this.stopAgents();
    await this.endScenario();
    await closeAll(this.#kept.values());
    this.#kept.clear();
  }
}

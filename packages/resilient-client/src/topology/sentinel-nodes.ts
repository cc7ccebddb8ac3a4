import type { AnyRedisClientOptions, RedisSentinelOptions } from 'redis';
import type { Link, Topology } from '../connection/reconnecting-node.js';
import type { Session } from '../connection/transaction-state.js';
import { ignore, type SentinelClient } from '../node-redis/members.js';
import { forwardRetryEvents } from '../node-redis/route-client.js';
import type { Policy } from '../retry/policy.js';
import { type Address, keyOf, linkTo, SentinelWatch, type Sighting } from './sentinel-watch.js';

/** A connection to whichever server is the primary. Its link is replaced at each failover. */
interface PrimaryLine {
  link: Link;
}

const SUBSCRIPTION_TYPES = ['CHANNELS', 'PATTERNS', 'SHARDED'];

/** The links of one Sentinel client, kept on the servers that the Sentinels name. */
export class SentinelNodes {
  readonly watch: SentinelWatch;
  primary: Address | undefined;
  readonly replicas = new Map<string, { address: Address; links: Link[] }>();

  readonly #sentinel: SentinelClient;
  readonly #options: RedisSentinelOptions;
  readonly #policy: Policy;
  readonly #lines = new Set<PrimaryLine>();
  readonly #links = new Set<Link>();
  #main: PrimaryLine | undefined;
  #subscriber: PrimaryLine | undefined;
  #idle: PrimaryLine[] = [];
  #reads = 0;

  constructor(sentinel: SentinelClient, options: RedisSentinelOptions, policy: Policy) {
    this.#sentinel = sentinel;
    this.#options = options;
    this.#policy = policy;
    this.watch = new SentinelWatch(options, policy, (sighting) => this.#follow(sighting));
    sentinel.on('error', ignore);
  }

  get isReady(): boolean {
    return this.#main?.link.isReady ?? false;
  }

  /** The link to the primary that all calls share, so that they keep their order. */
  get main(): Link {
    this.#main ??= this.#openLine();
    return this.#main.link;
  }

  get subscriber(): Link {
    this.#subscriber ??= this.#openLine();
    return this.#subscriber.link;
  }

  /** The replicas take reads in turn. The primary stands in while none is ready. */
  get reader(): Link {
    if (this.replicas.size === 0) return this.main;
    const ready = [...this.replicas.values()].flatMap(({ links }) => links.filter((link) => link.isReady));
    return ready[this.#reads++ % ready.length] ?? this.main;
  }

  async connect(): Promise<void> {
    this.watch.start();
    await this.watch.look();
    await this.main.connect();
  }

  lease(): PrimaryLine {
    return this.#idle.pop() ?? this.#openLine();
  }

  release(line: PrimaryLine): void {
    if (!this.#lines.has(line)) return;
    if (line.link.session.inTransaction) {
      this.#lines.delete(line);
      void line.link.close();
    } else {
      this.#idle.push(line);
    }
  }

  async close(): Promise<void> {
    this.#forget();
    await Promise.all([...this.#links].map((link) => link.close()));
  }

  destroy(): void {
    this.#forget();
    for (const link of this.#links) link.destroy();
  }

  #forget(): void {
    this.watch.stop();
    this.#sentinel.clientSideCache?.onPoolClose();
    this.#lines.clear();
    this.replicas.clear();
    this.#idle = [];
    this.primary = this.#main = this.#subscriber = undefined;
  }

  #follow({ primary, replicas }: Sighting): void {
    if (!this.primary || keyOf(this.primary) !== keyOf(primary)) {
      this.primary = primary;
      for (const line of this.#lines) this.#move(line);
      this.#announce('MASTER_CHANGE', primary);
    }
    const wanted = new Map(replicas.map((address) => [keyOf(address), address]));
    for (const [key, { address, links }] of this.replicas) {
      if (wanted.delete(key)) continue;
      this.replicas.delete(key);
      for (const link of links) void link.close();
      this.#announce('REPLICA_REMOVE', address);
    }
    for (const address of wanted.values()) this.#addReplica(address);
  }

  #addReplica(address: Address): void {
    const route: Topology['route'] = (_call, from) => (from.isReady ? from : this.#main?.link);
    const links = Array.from({ length: this.#options.replicaPoolSize ?? 0 }, () =>
      this.#link('REPLICA', address, route),
    );
    this.replicas.set(keyOf(address), { address, links });
    for (const link of links) link.start();
    this.#announce('REPLICA_ADD', address);
  }

  #openLine(): PrimaryLine {
    const line: PrimaryLine = { link: this.#linkToPrimary(() => line.link) };
    this.#lines.add(line);
    line.link.start();
    return line;
  }

  #move(line: PrimaryLine): void {
    const old = line.link;
    line.link = this.#linkToPrimary(() => line.link, old.session);
    for (const type of SUBSCRIPTION_TYPES) {
      const subscriptions = line.link.connection.client.getPubSubListeners(type);
      for (const [channel, listeners] of old.connection.client.getPubSubListeners(type))
        subscriptions.set(channel, listeners);
    }
    line.link.start();
    old.destroy(new Error('Sentinel has named another primary'));
  }

  #linkToPrimary(route: Topology['route'], session?: Session): Link {
    const link = this.#link('MASTER', this.primary as Address, route, session);
    for (const event of ['ready', 'reconnecting']) {
      link.connection.client.on(event, () => link === this.#main?.link && this.#sentinel.emit(event));
    }
    return link;
  }

  #link(type: 'MASTER' | 'REPLICA', node: Address, route: Topology['route'], session?: Session): Link {
    const { RESP, nodeClientOptions, commandOptions, passthroughClientErrorEvents } = this.#options;
    const options = {
      RESP,
      ...nodeClientOptions,
      socket: { ...nodeClientOptions?.socket, reconnectStrategy: undefined },
      clientSideCache: this.#sentinel.clientSideCache,
      cacheTypeMapping: commandOptions?.typeMapping,
    } as AnyRedisClientOptions;
    const topology = { route, refresh: () => this.watch.look().catch(ignore) };
    const link = linkTo(node, options, { policy: this.#policy, topology, session });
    this.#links.add(link);
    forwardRetryEvents(link, this.#sentinel);
    link.connection.client
      .on('end', () => this.#links.delete(link))
      .on('error', (error: Error) => {
        this.#sentinel.emit('client-error', { type, node, error });
        if (passthroughClientErrorEvents) this.#sentinel.emit('error', error);
      });
    return link;
  }

  #announce(type: string, node: Address): void {
    queueMicrotask(() => this.#sentinel.emit('topology-change', { type, node }));
  }
}

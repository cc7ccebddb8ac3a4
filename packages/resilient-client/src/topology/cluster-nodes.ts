import type { AnyRedisClientOptions } from 'redis';
import type { CreateClient } from '../connection/node-socket.js';
import type { Link, Topology } from '../connection/reconnecting-node.js';
import { type ClusterClient, type ClusterNode, type ClusterSlots, ignore, override } from '../node-redis/members.js';
import { createNode, forwardRetryEvents } from '../node-redis/route-client.js';
import type { Call } from '../retry/call.js';
import { isAuthFailure } from '../retry/errors.js';
import { discoveryPolicy, type Policy } from '../retry/policy.js';

/** How much of `replyTimeoutMs` a node that has left the map gets to answer. */
const RETIRE_SHARE = 0.2;

/** The links of one cluster client. node-redis keeps the map of slots; this moves calls to where that map points. */
export class ClusterNodes implements Topology {
  readonly #cluster: ClusterClient;
  readonly #slots: ClusterSlots;
  readonly #policy: Policy;
  readonly #linkByClient = new WeakMap<object, Link>();
  readonly #links = new Set<Link>();
  /** Nodes that are importing their first slot, which the map does not list yet. */
  readonly #newcomers = new Map<string, ClusterNode>();
  #lastError: Error | undefined;

  constructor(cluster: ClusterClient, policy: Policy) {
    this.#cluster = cluster;
    this.#slots = cluster._slots;
    this.#policy = policy;
    cluster.on('error', (error: Error) => {
      this.#lastError = error;
    });
  }

  get allPrimariesReady(): boolean {
    return this.#slots.masters.every(({ client }) => !client || this.linkOf(client).isReady);
  }

  /** Makes the client that node-redis has asked for. */
  create(create: CreateClient, options: AnyRedisClientOptions): object {
    const discovers = options.socket?.reconnectStrategy === false;
    const settings = discovers ? { policy: discoveryPolicy(this.#policy) } : { policy: this.#policy, topology: this };
    const link = createNode(create, options, settings);
    const { client } = link.connection;
    this.#linkByClient.set(client, link);
    this.#links.add(link);
    client.on('end', () => this.#links.delete(link));
    if (!discovers) forwardRetryEvents(link, this.#cluster);
    override(client, {
      // A node that is down must not hold up discovery: its link keeps calls while it connects.
      connect: async () => {
        if (discovers) await link.connect();
        else link.start();
        return client;
      },
      destroy: () => (this.#slots.isOpen && !discovers ? this.#retire(link) : link.destroy()),
    });
    return client;
  }

  linkOf(client: object): Link {
    return this.#linkByClient.get(client) as Link;
  }

  async connect(): Promise<void> {
    try {
      await this.#slots.connect().catch((error: Error) => Promise.reject(this.#lastError ?? error));
      if (this.#slots.masters.length === 0) throw new Error('No node serves any slot');
      const links = this.#slots.masters.flatMap(({ client }) => (client ? [this.linkOf(client)] : []));
      // The other shards are of use while one is down, but not with a wrong password.
      await Promise.all(
        links.map((link) => link.connect().catch((error) => isAuthFailure(error) && Promise.reject(error))),
      );
    } catch (error) {
      this.destroy();
      throw error;
    }
  }

  async close(): Promise<void> {
    const closing = [...this.#links].map((link) => link.close());
    this.#slots.clientSideCache?.onPoolClose();
    this.#newcomers.clear();
    await Promise.all([...closing, this.#slots.isOpen && this.#slots.close()]);
  }

  destroy(): void {
    this.#slots.clientSideCache?.onPoolClose();
    if (this.#slots.isOpen) this.#slots.destroy();
    this.#newcomers.clear();
    for (const link of this.#links) link.destroy();
  }

  submitToPrimary(call: Call, address?: string): Promise<unknown> {
    const { masters } = this.#slots;
    const node =
      address === undefined
        ? (masters.find(({ client }) => client && this.linkOf(client).isReady) ?? masters[0])
        : masters.find((master) => master.address === address);
    if (node) return this.#linkTo(node).submit(call);
    call.abandon(new Error(`${address ?? 'No node'} is not a primary of the cluster`));
    return call.promise;
  }

  async refresh(from?: Link, reason?: 'moved' | 'trouble'): Promise<void> {
    if (!this.#slots.isReady) return;
    const client = from?.connection.client;
    // A node that redirects knows the new owner first. One in trouble is the last to ask.
    const troubled = new Set(client && reason === 'trouble' ? [this.#slots.nodeAddressByClient(client)] : []);
    await this.#slots.rediscover(reason === 'moved' ? client : undefined, troubled).catch(ignore);
    for (const [address, node] of this.#newcomers) {
      const link = this.#linkTo(node);
      if (link.isReady && !this.#slots.nodeByAddress.has(address)) continue;
      this.#newcomers.delete(address);
      void link.close();
    }
    for (const link of this.#links) link.reroute();
  }

  route({ askAt, options }: Call): Link | undefined {
    if (!this.#slots.isOpen || options?.slotNumber === undefined) return undefined;
    const node = askAt === undefined ? this.#slots.slots[options.slotNumber]?.master : this.#nodeAt(askAt);
    return node && this.#linkTo(node);
  }

  /**
   * A node that has lost its slots may be about to redirect the calls it holds, as in a planned failover. It gets
   * a moment for that, during which its successors send nothing new.
   */
  #retire(link: Link): void {
    const successors = new Set(link.pendingCalls().map((call) => this.route(call)));
    const cause = new Error('The node no longer serves any slot');
    const drained = link.close(link.isReady ? this.#policy.replyTimeoutMs * RETIRE_SHARE : 0, cause);
    for (const successor of successors) successor?.holdUntil(drained);
  }

  #nodeAt(address: string): ClusterNode {
    const known = this.#slots.nodeByAddress.get(address) ?? this.#newcomers.get(address);
    if (known) return known;
    const colon = address.lastIndexOf(':');
    const node = { address, host: address.slice(0, colon), port: Number(address.slice(colon + 1)) };
    this.#newcomers.set(address, node);
    return node;
  }

  #linkTo(node: ClusterNode): Link {
    if (!node.client) this.#slots.nodeClient(node).catch(ignore);
    return this.linkOf(node.client as object);
  }
}

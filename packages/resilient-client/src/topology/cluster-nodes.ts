import type { AnyRedisClientOptions } from '@redis/client';
import type { ReconnectingNode, Topology } from '../connection/reconnecting-node.js';
import { type ClusterClient, type ClusterMember, type CreateClient, override, stateOf } from '../node-redis/members.js';
import { createNode, forwardRetryEvents } from '../node-redis/route-client.js';
import { SlotMap } from '../node-redis/slot-map.js';
import type { Call } from '../retry/call.js';
import { isAuthFailure } from '../retry/errors.js';
import { discoveryPolicy, type Policy } from '../retry/policy.js';

/** How much of `replyTimeoutMs` a node that has left the map gets to answer. */
const RETIRE_SHARE = 0.2;

/** The nodes of one cluster client. node-redis keeps the map of slots; this moves calls to where that map points. */
export class ClusterNodes implements Topology {
  readonly #cluster: ClusterClient;
  readonly #slots: SlotMap;
  readonly #policy: Policy;
  readonly #nodeByClient = new WeakMap<object, ReconnectingNode>();
  readonly #nodes = new Set<ReconnectingNode>();
  /** Nodes that are importing their first slot, which the map does not list yet. */
  readonly #newcomers = new Map<string, ClusterMember>();
  #lastError: Error | undefined;

  constructor(cluster: ClusterClient, policy: Policy) {
    this.#cluster = cluster;
    this.#slots = new SlotMap(cluster);
    this.#policy = policy;
    cluster.on('error', (error: Error) => {
      this.#lastError = error;
    });
  }

  get primaries(): readonly ClusterMember[] {
    return this.#slots.primaries;
  }

  get allPrimariesReady(): boolean {
    return this.#slots.primaries.every(({ client }) => !client || this.nodeOf(client).isReady);
  }

  /** Makes the client that node-redis has asked for. */
  create(create: CreateClient, options: AnyRedisClientOptions): object {
    const discovers = options.socket?.reconnectStrategy === false;
    const settings = discovers ? { policy: discoveryPolicy(this.#policy) } : { policy: this.#policy, topology: this };
    const node = createNode(create, options, settings);
    const { client } = node.socket;
    this.#nodeByClient.set(client, node);
    this.#nodes.add(node);
    client.on('end', () => this.#nodes.delete(node));
    if (!discovers) forwardRetryEvents(node, this.#cluster);
    const connect = (): Promise<void> => (discovers ? node.connect() : this.#start(node));
    override(client, {
      async connect(): Promise<object> {
        await connect();
        return this;
      },
      destroy: () => {
        if (this.#slots.isOpen && !discovers) return this.#retire(node);
        node.destroy();
        node.socket.flushEvents();
      },
    });
    return client;
  }

  /** Only `connect()` waits for its nodes. Later, one that is down must not hold up discovery, and keeps its calls. */
  async #start(node: ReconnectingNode): Promise<void> {
    if (this.#slots.isKnown) return node.start();
    // The other shards are of use while one is down, but not with a wrong password.
    await node.connect().catch((error) => isAuthFailure(error) && Promise.reject(error));
  }

  nodeOf(client: object): ReconnectingNode {
    return this.#nodeByClient.get(stateOf(client)) as ReconnectingNode;
  }

  async connect(): Promise<void> {
    try {
      await this.#slots.discover().catch((error: Error) => Promise.reject(this.#lastError ?? error));
      if (this.#slots.primaries.length === 0) throw new Error('No node serves any slot');
    } catch (error) {
      this.destroy();
      throw error;
    }
  }

  async close(): Promise<void> {
    const closing = [...this.#nodes].map((node) => node.close());
    this.#newcomers.clear();
    await Promise.all([...closing, this.#slots.close()]);
  }

  destroy(): void {
    this.#slots.destroy();
    this.#newcomers.clear();
    for (const node of this.#nodes) node.destroy();
  }

  submitToPrimary(call: Call, address?: string): Promise<unknown> {
    const { primaries } = this.#slots;
    const member =
      address === undefined
        ? (primaries.find(({ client }) => client && this.nodeOf(client).isReady) ?? primaries[0])
        : primaries.find((primary) => primary.address === address);
    if (member) return this.#nodeAt(member).submit(call);
    call.abandon(new Error(`${address ?? 'No node'} is not a primary of the cluster`));
    return call.promise;
  }

  async refresh(from?: ReconnectingNode, reason?: 'moved' | 'trouble'): Promise<void> {
    if (!this.#slots.isKnown) return;
    const client = from?.socket.client;
    // A node that redirects knows the new owner first. One in trouble is the last to ask.
    await this.#slots.rediscover(reason === 'moved' ? { first: client } : { last: client });
    for (const [address, member] of this.#newcomers) {
      const node = this.#nodeAt(member);
      if (node.isReady && !this.#slots.memberAt(address)) continue;
      this.#newcomers.delete(address);
      void node.close();
    }
    for (const node of this.#nodes) node.reroute();
  }

  route({ askAt, options }: Call): ReconnectingNode | undefined {
    if (!this.#slots.isOpen || options?.slotNumber === undefined) return undefined;
    const member = askAt === undefined ? this.#slots.ownerOf(options.slotNumber) : this.#memberAt(askAt);
    return member && this.#nodeAt(member);
  }

  /**
   * A node that has lost its slots may be about to redirect the calls it holds, as in a planned failover. It gets
   * a moment for that, during which its successors send nothing new.
   */
  #retire(node: ReconnectingNode): void {
    const successors = new Set(node.pendingCalls().map((call) => this.route(call)));
    const cause = new Error('The node no longer serves any slot');
    const drained = node.close(node.isReady ? this.#policy.replyTimeoutMs * RETIRE_SHARE : 0, cause);
    for (const successor of successors) successor?.holdUntil(drained);
  }

  #memberAt(address: string): ClusterMember {
    const known = this.#slots.memberAt(address) ?? this.#newcomers.get(address);
    if (known) return known;
    const colon = address.lastIndexOf(':');
    const member = { address, host: address.slice(0, colon), port: Number(address.slice(colon + 1)) };
    this.#newcomers.set(address, member);
    return member;
  }

  #nodeAt(member: ClusterMember): ReconnectingNode {
    return this.nodeOf(this.#slots.clientOf(member));
  }
}

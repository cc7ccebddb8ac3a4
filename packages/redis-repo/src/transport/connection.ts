import { checkTypes, DEFAULT_QUEUE } from '@keelq/core/storage';
import { type ClientRecipe, isResilientClient, primariesOf } from '@keelq/resilient-client/bare';
import { registryKey } from '../format/keys.js';
import { type ConnectionOptions, noServerError, prefixOf, toClusterRecipe, toRecipe } from './options.js';
import { OwnScriptClient, ScriptClient } from './script-client.js';
import { describeServer, hasHiddenShards, refuseUnfit, type ServerDescription } from './servers.js';
import { closedError, rethrow, toStorageError } from './storage-error.js';

/** The repository's way to its server: connects on first use, detects a cluster, and knows the queues. */
export class Connection {
  readonly prefix: string;
  /** Set once it is open. */
  redis: ScriptClient | undefined;
  closed = false;
  /** What has to end while the server can still be reached. */
  readonly beforeClose = new Set<() => Promise<void>>();
  /** Told when the server can be reached again. It may be another one. */
  readonly onReconnected = new Set<() => void>();
  /** What has nothing more to do once the connection is closed. */
  readonly afterClose = new Set<() => void>();
  readonly #options: ConnectionOptions;
  readonly #recipe: ClientRecipe | undefined;
  readonly #sides = new Set<OwnScriptClient>();
  /** Every queue this process has used, and whether it has been prepared since the last connection failure. */
  readonly #prepared = new Map<string, boolean>();
  readonly #preparing = new Map<string, Promise<ScriptClient>>();
  #opening: Promise<ScriptClient> | undefined;
  /** What the server said of itself on connecting, which spares the first `prepare` a round trip. */
  #firstDescription: ServerDescription | undefined;

  constructor(options: ConnectionOptions) {
    checkTypes('boolean', { allowEviction: options.allowEviction });
    this.#options = options;
    this.#recipe = toRecipe(options);
    this.prefix = prefixOf(options, this.#recipe);
  }

  /**
   * Whether keys are spread over shards, so that no command may name keys of several queues. It is true on a cluster
   * and for shards behind one address, and is known once the connection is open.
   */
  get sharded(): boolean {
    return this.redis?.sharded ?? false;
  }

  open(): Promise<ScriptClient> {
    if (this.closed) return Promise.reject(closedError());
    if (!this.#recipe) return Promise.reject(noServerError());
    this.#opening ??= this.#connect(this.#recipe).catch(async (error) => {
      await this.#closeSides();
      this.#opening = undefined;
      throw toStorageError(error);
    });
    return this.#opening;
  }

  async #connect(recipe: ClientRecipe): Promise<ScriptClient> {
    const { client } = this.#options;
    if (isResilientClient(client) && !client.isOpen) await client.connect();
    let redis = isResilientClient(client)
      ? new ScriptClient(client, recipe, this.prefix)
      : await this.side({ recipe, prefix: this.prefix }).open();
    if (recipe.kind === 'client') redis = await this.#adapt(redis);
    if (this.closed) throw closedError();
    redis.client.on('error', this.#onDown).on('ready', this.#onUp);
    this.redis = redis;
    return redis;
  }

  /** One address may be a single server, a node of a cluster, or a proxy in front of shards. */
  async #adapt(redis: ScriptClient): Promise<ScriptClient> {
    const { client, recipe, prefix } = redis;
    const probe = hasHiddenShards(client, prefix);
    // A node of a cluster has its own reasons to refuse the probe, and there its outcome is not needed.
    probe.catch(() => {});
    const server = await describeServer(client);
    if (server.cluster) {
      await this.#closeSides();
      return this.side({ recipe: toClusterRecipe(recipe), prefix }).open();
    }
    const hiddenShards = await probe;
    this.#firstDescription = server;
    return hiddenShards ? new ScriptClient(client, { ...recipe, hiddenShards }, prefix) : redis;
  }

  /** The server that comes back may be another one, or may have lost its data. */
  readonly #onDown = (): void => {
    this.#firstDescription = undefined;
    for (const queue of this.#prepared.keys()) this.#prepared.set(queue, false);
  };

  /** If this fails, the queue's next write prepares it and reports the cause. */
  readonly #onUp = (): void => {
    // A Sentinel client moves to another primary without an error.
    this.#onDown();
    for (const listener of this.onReconnected) listener();
    for (const queue of this.#prepared.keys()) this.prepare(queue).catch(() => {});
  };

  /** Another connection to the same server, for calls that block. It is closed with this one at the latest. */
  side(like: Pick<ScriptClient, 'recipe' | 'prefix'>): OwnScriptClient {
    const side = new OwnScriptClient(like);
    if (this.closed) void side.close();
    else this.#sides.add(side);
    return side;
  }

  async release(side: OwnScriptClient): Promise<void> {
    this.#sides.delete(side);
    await side.close();
  }

  /** The client, if `prepare` has finished for this queue. */
  preparedClient(queue: string): ScriptClient | undefined {
    return this.#prepared.get(queue) ? this.redis : undefined;
  }

  /** Call it before commands are stored in a queue or taken from it: checks the server and lists the queue. */
  prepare(queue: string): Promise<ScriptClient> {
    const preparing = this.#preparing.get(queue) ?? this.#prepare(queue).finally(() => this.#preparing.delete(queue));
    this.#preparing.set(queue, preparing);
    return preparing;
  }

  async #prepare(queue: string): Promise<ScriptClient> {
    const redis = await this.open();
    if (!this.#prepared.get(queue)) {
      const known = this.#firstDescription;
      this.#firstDescription = undefined;
      // Only the queue's own server is asked, so that trouble on another shard does not stop it.
      const server = known ?? (await describeServer(redis.client, { key: redis.keys(queue).pending }));
      refuseUnfit(server, this.#options.allowEviction);
    }
    if (queue !== DEFAULT_QUEUE) await redis.register(queue);
    this.#prepared.set(queue, true);
    return redis;
  }

  async queues(): Promise<string[]> {
    const redis = await this.open();
    const listed = (await redis.read(['SMEMBERS', registryKey(this.prefix)])) as Iterable<string>;
    const named = [...new Set([...listed, ...this.#prepared.keys()])].filter((queue) => queue !== DEFAULT_QUEUE);
    return [DEFAULT_QUEUE, ...named.sort()];
  }

  async describeServers(): Promise<ServerDescription[]> {
    const { client } = await this.open();
    const nodes = await primariesOf(client).catch(rethrow);
    return Promise.all(nodes.map((node) => describeServer(client, { node })));
  }

  async close(): Promise<void> {
    this.closed = true;
    for (const end of this.afterClose) end();
    this.redis?.client.off('error', this.#onDown).off('ready', this.#onUp);
    this.redis = undefined;
    await this.#closeSides();
  }

  async #closeSides(): Promise<void> {
    await Promise.all([...this.#sides].map((side) => this.release(side)));
  }
}

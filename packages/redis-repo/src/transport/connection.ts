import { checkTypes, DEFAULT_QUEUE } from '@keelq/core/storage';
import { type ClientRecipe, isResilientClient, primariesOf } from '@keelq/resilient-client';
import { registryKey } from '../format/keys.js';
import { REGISTER } from '../scripts/operate.js';
import { type ConnectionOptions, prefixOf, toClusterRecipe, toRecipe } from './options.js';
import { OwnScriptClient, ScriptClient } from './script-client.js';
import { describeServer, refuseEviction, type ServerDescription } from './servers.js';
import { closedError, rethrow, toStorageError } from './storage-error.js';

/** The repository's way to its server: connects on first use, detects a cluster, and knows the queues. */
export class Connection {
  readonly prefix: string;
  /** Set once it is open. */
  link: ScriptClient | undefined;
  closed = false;
  /** What has to end while the server can still be reached. */
  readonly beforeClose = new Set<() => Promise<void>>();
  /** What has nothing more to do once the connection is closed. */
  readonly afterClose = new Set<() => void>();
  readonly #options: ConnectionOptions;
  readonly #recipe: ClientRecipe;
  readonly #sides = new Set<OwnScriptClient>();
  /** Every queue this process has used, and whether it has been prepared since the last connection failure. */
  readonly #prepared = new Map<string, boolean>();
  readonly #preparing = new Map<string, Promise<ScriptClient>>();
  #opening: Promise<ScriptClient> | undefined;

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
    return this.link?.sharded ?? false;
  }

  open(): Promise<ScriptClient> {
    if (this.closed) return Promise.reject(closedError());
    this.#opening ??= this.#connect().catch(async (error) => {
      await this.#closeSides();
      this.#opening = undefined;
      throw toStorageError(error);
    });
    return this.#opening;
  }

  async #connect(): Promise<ScriptClient> {
    const { client } = this.#options;
    const start = { recipe: this.#recipe, prefix: this.prefix };
    if (isResilientClient(client) && !client.isOpen) await client.connect();
    let link = isResilientClient(client)
      ? new ScriptClient(client, start.recipe, start.prefix)
      : await this.side(start).open();
    if (link.recipe.kind === 'client' && (await describeServer(link.client)).cluster) {
      await this.#closeSides();
      link = await this.side({ ...start, recipe: toClusterRecipe(link.recipe) }).open();
    }
    if (this.closed) throw closedError();
    link.client.on('error', this.#onDown).on('ready', this.#onUp);
    this.link = link;
    return link;
  }

  /** The server that comes back may be another one, or may have lost its data. */
  readonly #onDown = (): void => {
    for (const queue of this.#prepared.keys()) this.#prepared.set(queue, false);
  };

  /** If this fails, the queue's next write prepares it and reports the cause. */
  readonly #onUp = (): void => {
    // A Sentinel client moves to another primary without an error.
    this.#onDown();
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

  /** The link, if `prepare` has finished for this queue. */
  preparedLink(queue: string): ScriptClient | undefined {
    return this.#prepared.get(queue) ? this.link : undefined;
  }

  /** Call it before commands are stored in a queue or taken from it: checks the server and lists the queue. */
  prepare(queue: string): Promise<ScriptClient> {
    const preparing = this.#preparing.get(queue) ?? this.#prepare(queue).finally(() => this.#preparing.delete(queue));
    this.#preparing.set(queue, preparing);
    return preparing;
  }

  async #prepare(queue: string): Promise<ScriptClient> {
    const link = await this.open();
    if (!this.#options.allowEviction && !this.#prepared.get(queue)) {
      // Only the queue's own server is asked, so that trouble on another shard does not stop it.
      refuseEviction(await describeServer(link.client, { key: link.keys(queue).pending }));
    }
    if (queue !== DEFAULT_QUEUE) await link.run(REGISTER, queue, [queue], { moreKeys: [registryKey(this.prefix)] });
    this.#prepared.set(queue, true);
    return link;
  }

  async queues(): Promise<string[]> {
    const link = await this.open();
    const listed = (await link.read(['SMEMBERS', registryKey(this.prefix)])) as Iterable<string>;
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
    this.link?.client.off('error', this.#onDown).off('ready', this.#onUp);
    this.link = undefined;
    await this.#closeSides();
  }

  async #closeSides(): Promise<void> {
    await Promise.all([...this.#sides].map((side) => this.release(side)));
  }
}

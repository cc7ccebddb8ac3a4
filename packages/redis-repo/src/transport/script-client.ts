import {
  type AnyResilientClient,
  createBareClient,
  defineRepeatableScript,
  runCommand,
  runScript,
} from '@keelq/resilient-client/bare';
import { CONSTANTS } from '../format/constants.js';
import { keysOf, type QueueKeys, registryKey } from '../format/keys.js';
import { Script } from '../lua/script.js';
import { ArgumentLimit } from './argument-limit.js';
import type { ServerRecipe } from './options.js';
import { closedError, rethrow, toStorageError } from './storage-error.js';

const UPGRADE = new Script('upgrade', { ACCEPTS_OLDER_FORMAT: true });
const OLDER_FORMAT = new RegExp(`KEELQ_FORMAT (1|${CONSTANTS.UPGRADING})\\b`);

/** The set of named queues lies in a slot of its own on a cluster. The delete lets a worker start on a full server. */
const REGISTER = defineRepeatableScript("redis.call('SREM', KEYS[1], '') return redis.call('SADD', KEYS[1], ARGV[1])");

/** Measured: as a Buffer, a text of 10 KB is slower to send, and one of 1 MB is quicker. */
const LONG_TEXT = 256 * 1024;

function isLongText(arg: string | Buffer): arg is string {
  return arg.length > LONG_TEXT && typeof arg === 'string';
}

export interface RunOptions {
  /** Follow the queue's keys. */
  readonly moreKeys?: readonly string[];
  readonly buffers?: boolean;
  readonly waitForReplicas?: { count: number; timeoutMs: number };
}

/** A connected client and the names of the keys on its server. Every failure is a `StorageError`. */
export class ScriptClient {
  readonly client: AnyResilientClient;
  readonly recipe: ServerRecipe;
  readonly prefix: string;
  readonly #keys = new Map<string, QueueKeys>();
  readonly #upgrades = new Map<string, Promise<void>>();
  readonly #argumentLimit: ArgumentLimit;

  constructor(client: AnyResilientClient, recipe: ServerRecipe, prefix: string) {
    this.client = client;
    this.recipe = recipe;
    this.prefix = prefix;
    this.#argumentLimit = new ArgumentLimit(client);
  }

  get sharded(): boolean {
    return this.recipe.kind === 'cluster' || this.recipe.hiddenShards === true;
  }

  keys(queue: string): QueueKeys {
    let keys = this.#keys.get(queue);
    if (!keys) {
      keys = keysOf(this.prefix, queue, this.sharded);
      // An inspector can be asked about any number of names.
      if (this.#keys.size < 10_000) this.#keys.set(queue, keys);
    }
    return keys;
  }

  run(script: Script, queue: string, args: readonly (string | Buffer)[], options: RunOptions = {}): Promise<unknown> {
    // node-redis would measure a long text, copy it into the command, and have Node measure and copy that again.
    const sent = args.some(isLongText) ? args.map((arg) => (isLongText(arg) ? Buffer.from(arg) : arg)) : args;
    const turn = this.#argumentLimit.turnOf(this.keys(queue).pending, sent);
    return turn ? turn.then(() => this.#send(script, queue, sent, options)) : this.#send(script, queue, sent, options);
  }

  /** A script that meets a queue of format 1 has changed nothing, and runs again once the queue is taken over. */
  #send(script: Script, queue: string, args: readonly (string | Buffer)[], options: RunOptions): Promise<unknown> {
    const { moreKeys, buffers, waitForReplicas } = options;
    const own = script.keysIn(this.keys(queue));
    const call = { keys: moreKeys?.length ? [...own, ...moreKeys] : own, args, buffers, waitForReplicas };
    return runScript(this.client, script.repeatable, call).catch(async (error) => {
      if (!(error instanceof Error && OLDER_FORMAT.test(error.message))) rethrow(script.locate(error));
      await this.#upgrade(queue);
      return this.run(script, queue, args, options);
    });
  }

  #upgrade(queue: string): Promise<void> {
    const upgrade = async (): Promise<void> => {
      while ((await this.run(UPGRADE, queue, [])) === 1);
    };
    const running = this.#upgrades.get(queue) ?? upgrade().finally(() => this.#upgrades.delete(queue));
    this.#upgrades.set(queue, running);
    return running;
  }

  async register(queue: string): Promise<void> {
    await runScript(this.client, REGISTER, { keys: [registryKey(this.prefix)], args: [queue] }).catch(rethrow);
  }

  /** For a command that is safe to repeat and whose second word is its key. */
  read(args: readonly string[]): Promise<unknown> {
    return runCommand(this.client, args, { key: args[1], repeatable: true }).catch(rethrow);
  }
}

/** A script client with a connection of its own, made on first use and again after a failed start. While idle, it lets the process exit. */
export class OwnScriptClient {
  readonly #recipe: ServerRecipe;
  readonly #prefix: string;
  #client: AnyResilientClient | undefined;
  #opening: Promise<ScriptClient> | undefined;
  #closed = false;
  /** Set once it is open, for callers that cannot afford an await. */
  redis: ScriptClient | undefined;

  constructor({ recipe, prefix }: Pick<ScriptClient, 'recipe' | 'prefix'>) {
    this.#recipe = recipe;
    this.#prefix = prefix;
  }

  open(): Promise<ScriptClient> {
    if (this.#closed) return Promise.reject(closedError());
    this.#opening ??= this.#connect().catch((error) => {
      this.#opening = undefined;
      throw this.#closed ? closedError() : toStorageError(error);
    });
    return this.#opening;
  }

  async #connect(): Promise<ScriptClient> {
    const { kind, options } = this.#recipe;
    this.#client ??= createBareClient({ kind, options: { ...options, allowExitWhenIdle: true } });
    await this.#client.connect();
    this.redis = new ScriptClient(this.#client, this.#recipe, this.#prefix);
    return this.redis;
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.redis = undefined;
    if (this.#client?.isOpen) await this.#client.destroy();
  }
}

import { DEFAULT_QUEUE, invalidOption } from '@keelq/core/storage';
import {
  Connection,
  type ConnectionOptions,
  type Script,
  type ScriptClient,
  toStorageError,
  WriteTokens,
} from '@keelq/redis-repo/layout';
import { primariesOf, type RepeatableScript, runCommand, runScript } from '@keelq/resilient-client/bare';
import type { Bytes } from '../bytes.js';

/** One run's use of the server. Once the run is over or aborted, every call is refused. */
export class Server {
  readonly redis: ScriptClient;
  readonly #connection: Connection;
  readonly #tokens: WriteTokens;

  constructor(connection: Connection, redis: ScriptClient, tokens: WriteTokens) {
    this.redis = redis;
    this.#connection = connection;
    this.#tokens = tokens;
  }

  /** One undefined, unless this is a cluster. */
  nodes(): Promise<(string | undefined)[]> {
    return this.#ask(() => primariesOf(this.redis.client));
  }

  /** A command that only reads, for the node that serves `key` or is named. Text comes back as Buffers. */
  read<Reply>(args: readonly Bytes[], route: { key?: Bytes; node?: string }): Promise<Reply> {
    const options = { key: route.key as string, node: route.node, repeatable: true, buffers: true };
    return this.#ask(() => runCommand(this.redis.client, args, options)) as Promise<Reply>;
  }

  /** A script that uses none of keelq's keys. Text comes back as Buffers. */
  runOnSource<Reply>(script: RepeatableScript, args: readonly Bytes[], keys: readonly Bytes[]): Promise<Reply> {
    const call = { keys: keys as string[], args, buffers: true };
    return this.#ask(() => runScript(this.redis.client, script, call)) as Promise<Reply>;
  }

  /** A script that needs no write token, on the keys of `queue`. Text comes back as Buffers. */
  run<Reply>(
    script: Script,
    args: readonly Bytes[],
    keys: readonly Bytes[] = [],
    queue = DEFAULT_QUEUE,
  ): Promise<Reply> {
    const options = { moreKeys: keys as string[], buffers: true };
    return this.#ask(() => this.redis.run(script, queue, args, options)) as Promise<Reply>;
  }

  /** A script that stores in `queue`. Its first two arguments are left for the write token. */
  write(script: Script, queue: string, args: Bytes[], keys: readonly Bytes[] = []): Promise<string> {
    return this.#ask(() => {
      const redis = this.#connection.preparedClient(queue) ?? this.#connection.prepare(queue);
      return this.#tokens.run(redis, script, queue, args as string[], { moreKeys: keys as string[] });
    }) as Promise<string>;
  }

  /** Refuses a server that could evict what is moved to it. */
  async check(): Promise<void> {
    await this.#connection.prepare(DEFAULT_QUEUE);
  }

  async #ask<T>(call: () => Promise<T>): Promise<T> {
    try {
      // A shared client stays open, so closing the connection would not stop its calls.
      if (this.#connection.closed) await this.#connection.open();
      return await call();
    } catch (error) {
      throw toStorageError(error);
    }
  }
}

/** Connects for the length of `work`. An abort ends it at once, which is as safe as a kill. */
export async function withServer<T>(
  options: ConnectionOptions & { readonly signal?: AbortSignal },
  work: (server: Server) => Promise<T>,
): Promise<T> {
  const { signal } = options;
  if (signal !== undefined && !(signal instanceof AbortSignal)) throw invalidOption('signal', 'an AbortSignal', signal);
  signal?.throwIfAborted();
  const connection = new Connection(options);
  const tokens = new WriteTokens();
  let abort = (): void => {};
  const aborted = new Promise<never>((_, reject) => {
    abort = () => reject(signal?.reason);
  });
  signal?.addEventListener('abort', abort);
  try {
    const working = connection.open().then((redis) => work(new Server(connection, redis, tokens)));
    return await Promise.race([working.finally(() => tokens.close()), aborted]);
  } finally {
    signal?.removeEventListener('abort', abort);
    await connection.close();
  }
}

import { type ChildProcess, fork } from 'node:child_process';
import { StorageError } from '@keelq/core';
import { unusableError } from '../errors.js';
import type { Operation } from '../operations.js';
import { IGNORED_SIGNALS, type Reply, type Request } from './messages.js';

/**
 * The options with which Yarn's Plug'n'Play loads `.pnp.cjs` and `.pnp.loader.mjs`. Without them a process finds no
 * package, not even this one. A path with spaces is in quotes.
 */
const YARN_LOADERS = /--(require|experimental-loader) ("[^"]*\.pnp\.[^"]*"|\S*\.pnp\.\S*)/g;

interface Call {
  readonly resolve: (result: unknown) => void;
  readonly reject: (error: StorageError) => void;
}

/** One helper process, from its start to its end, and the calls that wait for it. */
export class HelperProcess {
  readonly #child: ChildProcess;
  readonly #calls = new Map<number, Call>();
  readonly #ended: Promise<void>;
  #lastId = 0;

  constructor(program: string, path: string) {
    this.#child = fork(program, [path], {
      // The program's own loaders and preloads are not needed there, and a debugger's port is taken.
      execArgv: [],
      env: { ...process.env, NODE_OPTIONS: process.env.NODE_OPTIONS?.match(YARN_LOADERS)?.join(' ') ?? '' },
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    this.#child.on('message', (reply: Reply) => this.#settle(reply));
    const failure = new Promise<StorageError>((resolve) => {
      this.#child.on('error', (cause) => resolve(unusableError(path, cause, 'not-stored')));
      this.#child.on('exit', (code, signal) => {
        resolve(unusableError(path, new Error(`its helper process ended with ${signal ?? code}`), 'unknown'));
      });
    });
    this.#ended = failure.then((error) => {
      for (const { reject } of this.#calls.values()) reject(error);
      this.#calls.clear();
    });
  }

  get running(): boolean {
    return this.#child.exitCode === null && this.#child.signalCode === null;
  }

  /** Whether a signal ended the process before it could ignore it, and so before it had read any request. */
  get interruptedAtStart(): boolean {
    return IGNORED_SIGNALS.some((signal) => signal === this.#child.signalCode);
  }

  get idle(): boolean {
    return this.#calls.size === 0;
  }

  ask(name: Operation, input: readonly unknown[]): Promise<unknown> {
    const request: Request = { id: ++this.#lastId, name, input };
    return new Promise((resolve, reject) => {
      // If the process is gone or never started, the request is dropped here and `#ended` rejects the call.
      if (this.#child.connected) this.#child.send(request, () => {});
      // This comes second because `send` throws for input that cannot be copied, and then no reply will come.
      this.#calls.set(request.id, { resolve, reject });
    });
  }

  /** For an idle helper. Resolves once the process is gone. */
  stop(): Promise<void> {
    if (this.#child.connected) this.#child.disconnect();
    return this.#ended;
  }

  #settle({ id, result, error }: Reply): void {
    const call = this.#calls.get(id);
    this.#calls.delete(id);
    if (error) call?.reject(new StorageError(error.code, error.message, { outcome: error.outcome }));
    else call?.resolve(result);
  }
}

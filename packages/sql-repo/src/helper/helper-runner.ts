// Keeps a helper process only while there is work for it. It takes as much memory as any Node process, and one that
// outlives a terminated thread stays in the process table, since only that thread could have collected it.
import { statSync } from 'node:fs';
import { closedError, unusableError } from '../errors.js';
import type { InputOf, Operation, ResultOf, Runner } from '../operations.js';
import { HelperProcess } from './helper-process.js';

/** Long enough that the dispatches of an outage share one helper. */
const LINGER_MS = 1000;
/** A bus asks these every few seconds for as long as it lives. An unchanged file answers them without a helper. */
const POLLS: ReadonlySet<Operation> = new Set(['readName', 'readQueues']);
/** The coarsest step of a file system's clock. A file that changed more recently could change again unnoticed. */
const FILE_CLOCK_MS = 2000;

export class HelperRunner implements Runner {
  readonly #program: string;
  readonly #path: string;
  readonly #calls = new Set<Promise<unknown>>();
  readonly #answers = new Map<Operation, { version: string; result: unknown }>();
  #helper: HelperProcess | undefined;
  #lingering: NodeJS.Timeout | undefined;
  #closing: Promise<void> | undefined;

  constructor(program: string, path: string) {
    this.#program = program;
    this.#path = path;
  }

  async run<Name extends Operation>(name: Name, ...input: InputOf<Name>): Promise<ResultOf<Name>> {
    if (this.#closing) throw closedError(this.#path);
    const call = POLLS.has(name) ? this.#poll(name) : this.#ask(name, input);
    this.#calls.add(call);
    try {
      return (await call) as ResultOf<Name>;
    } finally {
      this.#calls.delete(call);
    }
  }

  close(): Promise<void> {
    this.#closing ??= Promise.allSettled(this.#calls).then(() => this.#stopHelper());
    return this.#closing;
  }

  async #poll(name: Operation): Promise<unknown> {
    // A helper that is at work may be about to change the file, and is there to be asked anyway.
    if (this.#helper) return this.#ask(name, []);
    const version = versionOf(this.#path);
    const known = this.#answers.get(name);
    if (known && known.version === version) return structuredClone(known.result);
    const result = await this.#ask(name, []);
    if (version) this.#answers.set(name, { version, result: structuredClone(result) });
    // A pool may terminate this thread as soon as its first dispatch is done, and that waits for this answer.
    await this.#stopHelper();
    return result;
  }

  async #ask(name: Operation, input: readonly unknown[]): Promise<unknown> {
    const helper = this.#runningHelper();
    if (!POLLS.has(name)) this.#cancelStop();
    try {
      return await helper.ask(name, input);
    } catch (error) {
      if (helper.interruptedAtStart) return this.#ask(name, input);
      throw error;
    } finally {
      if (helper.idle) this.#lingering ??= setTimeout(() => this.#stopHelper(), LINGER_MS);
    }
  }

  #runningHelper(): HelperProcess {
    try {
      if (!this.#helper?.running) this.#helper = new HelperProcess(this.#program, this.#path);
      return this.#helper;
    } catch (cause) {
      throw unusableError(this.#path, cause, 'not-stored');
    }
  }

  /** A helper that has calls to answer is left alone. The last of those sets the timer again. */
  async #stopHelper(): Promise<void> {
    this.#cancelStop();
    const helper = this.#helper;
    if (!helper?.idle) return;
    this.#helper = undefined;
    await helper.stop();
  }

  #cancelStop(): void {
    clearTimeout(this.#lingering);
    this.#lingering = undefined;
  }
}

/** Differs after every change to the file. Undefined if that cannot be told. */
function versionOf(path: string): string | undefined {
  try {
    const { ino, size, ctimeMs, mtimeMs } = statSync(path);
    return Date.now() - Math.max(ctimeMs, mtimeMs) > FILE_CLOCK_MS ? `${ino} ${size} ${ctimeMs} ${mtimeMs}` : undefined;
  } catch {
    // The helper will make the file, or say what is wrong with it.
    return undefined;
  }
}

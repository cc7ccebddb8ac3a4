import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { reaped } from './reaper.js';
import { type UntilOptions, until } from './until.js';

/** How to start a child process. */
export interface ProcessOptions {
  args?: readonly string[];
  /** Added to this process's environment; `undefined` removes a variable. */
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  /** The whole of the child's standard input. Default: empty. */
  input?: string | Uint8Array;
  /** Whom to run it as. Default: this process's user. */
  user?: { uid: number; gid: number };
}

/** How a process ended: one of the two is `null`. */
export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

/** A child process. The terminal's Ctrl-C does not reach it, and it is killed when its parent ends. */
export class Child {
  /** All standard output so far. */
  stdout = '';
  /** All standard error so far. */
  stderr = '';
  /** Resolves once the process has ended and its output is complete. */
  readonly exited: Promise<Exit>;
  readonly #process: ChildProcessWithoutNullStreams;
  #running = true;

  constructor(command: string, { args = [], env, cwd, input, user }: ProcessOptions) {
    this.#process = reaped(() =>
      spawn(command, args, { cwd, env: { ...process.env, ...env }, detached: true, ...user }),
    );
    this.#process.stdout.setEncoding('utf8').on('data', (text: string) => {
      this.stdout += text;
    });
    this.#process.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.stderr += text;
    });
    this.#process.on('error', (error) => {
      this.stderr += `${error.message}\n`;
    });
    // A child is free to exit without reading its input.
    this.#process.stdin.on('error', () => {}).end(input);
    this.exited = new Promise((resolve) => {
      this.#process.once('close', (code, signal) => {
        this.#running = false;
        resolve({ code, signal });
      });
    });
  }

  get pid(): number {
    if (this.#process.pid === undefined) throw new Error(`${this.#process.spawnfile} could not be started`);
    return this.#process.pid;
  }

  /** False once {@link exited} has resolved. */
  get running(): boolean {
    return this.#running;
  }

  /**
   * Waits until stdout or stderr, past output included, holds `pattern`, and returns the match with its groups.
   * Rejects, quoting the output, if the process ends first or time runs out.
   */
  async waitForOutput(pattern: string | RegExp, options: Pick<UntilOptions, 'timeoutMs'> = {}): Promise<string[]> {
    const what = `${this.#process.spawnfile} to print ${pattern}`;
    const find = (text: string): string[] | null =>
      typeof pattern === 'string' ? (text.includes(pattern) ? [pattern] : null) : text.match(pattern);
    const printed = (): string[] | null => {
      const match = find(this.stdout) ?? find(this.stderr);
      if (!match && !this.#running) throw new Error(`The process ended while waiting for ${what}`);
      return match;
    };
    return until(printed, { ...options, what }).catch((error: Error) => {
      throw new Error(`${error.message}. Its output ends:\n${this.stdout.slice(-2000)}${this.stderr.slice(-2000)}`);
    });
  }

  /** Sends a signal and returns {@link exited}. Does nothing to a process that has ended. */
  kill(signal: NodeJS.Signals = 'SIGTERM'): Promise<Exit> {
    this.#process.kill(signal);
    return this.exited;
  }

  /** Suspends the process; its sockets stay open. */
  freeze(): void {
    this.#process.kill('SIGSTOP');
  }

  /** Resumes a frozen process. */
  thaw(): void {
    this.#process.kill('SIGCONT');
  }
}

/** Runs a script with this Node binary. */
export function startNode(file: string | URL, options: ProcessOptions = {}): Child {
  const path = file instanceof URL ? fileURLToPath(file) : file;
  return new Child(process.execPath, { ...options, args: [path, ...(options.args ?? [])] });
}

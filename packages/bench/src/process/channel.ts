import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import type { Reply } from './serve.js';

/** A process that has been let go only has to write its profile. */
const EXIT_MS = 5000;

/** A child process that answers one request at a time, through `serve`. */
export class Channel<Request extends object> {
  readonly #name: string;
  readonly #child: ChildProcess;
  readonly #exited: Promise<unknown>;

  constructor(name: string, program: URL, nodeFlags: readonly string[]) {
    this.#name = name;
    this.#child = fork(program, { execArgv: [...nodeFlags] });
    this.#exited = once(this.#child, 'exit');
  }

  ask<Answer>(request: Request, patienceMs: number): Promise<Answer> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => finish({ error: `no answer within ${patienceMs / 1000} s` }), patienceMs);
      const ended = (): void => finish({ error: 'its process ended' });
      const finish = ({ answer, error }: Reply): void => {
        clearTimeout(timer);
        this.#child.off('message', finish).off('exit', ended);
        if (error === undefined) resolve(answer as Answer);
        else reject(new Error(`${this.#name}: ${error}`));
      };
      this.#child.on('message', finish).on('exit', ended);
      this.#child.send(request, (error) => error && ended());
    });
  }

  /** Lets the process write its profile and end. One that is stuck is killed. */
  async stop(): Promise<void> {
    if (this.#child.connected) this.#child.disconnect();
    const timer = setTimeout(() => this.#child.kill('SIGKILL'), EXIT_MS);
    await this.#exited;
    clearTimeout(timer);
  }
}

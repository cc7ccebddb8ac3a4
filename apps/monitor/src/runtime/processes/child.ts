import { type ChildProcess, fork, type StdioOptions } from 'node:child_process';

/** What every child says first. */
export type Greeting<Details = object> = ({ type: 'ready' } & Details) | { type: 'failed'; message: string };

/** A process that this one started. Its other half is `parent.ts`. */
export class Child<Request extends object, Reply extends { type: string }, Details = object> {
  /** Rejects with the reason if the process cannot start. */
  readonly ready: Promise<Details>;
  /** Resolves with how it ended, such as "was killed by SIGKILL". */
  readonly ended: Promise<string>;
  readonly process: ChildProcess;
  #alive = true;

  /** `setup` travels as a message, because arguments are visible to other users and it may hold a password. */
  constructor(module: URL, setup: object, stdio: 'pipe' | 'inherit', onReply: (reply: Reply) => void) {
    const streams: StdioOptions = ['ignore', stdio, stdio, 'ipc'];
    // In a group of its own, the terminal's Ctrl-C passes it by, and what a handler starts can be ended with it.
    this.process = fork(module, [String(process.pid)], { stdio: streams, detached: process.platform !== 'win32' });
    this.ended = new Promise((resolve) => {
      this.process.on('error', (error) => resolve(`could not be started (${error.message})`));
      this.process.once('exit', (status, signal) => {
        this.kill();
        this.#alive = false;
        // The last messages may still be on their way.
        const report = (): void => resolve(signal ? `was killed by ${signal}` : `exited with status ${status}`);
        if (this.process.connected) this.process.once('disconnect', report);
        else report();
      });
    });
    this.ready = new Promise((resolve, reject) => {
      this.process.on('message', (message: { keelq?: Greeting<Details> | Reply } | null) => {
        // Users' code may send messages of its own, as `process.send('ready')` does for process managers.
        const own = message?.keelq;
        if (own?.type === 'ready') resolve(own as Details);
        else if (own?.type === 'failed') reject(new Error((own as { message: string }).message));
        else if (own) onReply(own as Reply);
      });
      void this.ended.then((how) => reject(new Error(`A child process ${how} while it was starting`)));
    });
    this.#send(setup);
  }

  send(request: Request): void {
    this.#send(request);
  }

  /** A message to a process that has just died is dropped: `ended` tells of that. */
  #send(message: object): void {
    if (this.process.connected) this.process.send(message, () => {});
  }

  /** Ends the process and whatever it started. */
  kill(): void {
    const { pid } = this.process;
    if (!this.#alive || pid === undefined) return;
    try {
      process.kill(-pid, 'SIGKILL');
    } catch {
      this.process.kill('SIGKILL');
    }
  }
}

import { Channel } from '../process/channel.js';
import type { Job } from '../workloads/index.js';
import type { Sample, Session } from '../workloads/workload.js';
import type { Request } from './agent-process.js';

/** How long one step may take before its scenario is given up, so that a hang costs the run little. */
export const PATIENCE_MS = { usual: 45_000, long: 180_000 };

/** A contender's process, which runs one workload at a time. */
export class Agent {
  /** True until it has run a workload. */
  cold = true;
  readonly #channel: Channel<Request>;

  constructor(name: string, profileFolder: string | undefined) {
    const profiling = profileFolder ? ['--cpu-prof', `--cpu-prof-dir=${profileFolder}`] : [];
    this.#channel = new Channel(name, new URL('./agent-process.js', import.meta.url), profiling);
  }

  async open(job: Job, patienceMs: number): Promise<Session> {
    await this.#channel.ask({ open: job }, patienceMs);
    return {
      sample: (size) => this.#channel.ask<Sample>({ sample: size }, patienceMs),
      close: async () => {
        await this.#channel.ask({ close: true }, patienceMs);
        this.cold = false;
      },
    };
  }

  stop(): Promise<void> {
    return this.#channel.stop();
  }
}

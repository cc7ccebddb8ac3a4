import type { BusConfig } from '../../bus/config.js';
import { KeelqError, PermanentError } from '../../errors.js';
import { startSteps } from '../../steps/start-steps.js';
import type { StepHost, Wake } from '../../steps/step-host.js';
import type { Metadata } from '../../storage/five-methods.js';
import type { JournalChange, JournalPage } from '../../storage/journal.js';
import { requireQueueRepository } from '../../storage/repository.js';
import type { Job, JobSteps, Verdict } from '../job.js';

/** The two ways in which a step ends a run without the handler's returning. */
export interface StepEndings {
  suspend(verdict: Verdict): void;
  fail(job: Job, error: unknown): void;
}

export function openSteps(job: Job, bus: BusConfig, endings: StepEndings): JobSteps {
  const { name, state } = job;
  if (state.handler?.batchSize) {
    throw new PermanentError(`"${name}" has a batch handler, whose commands end together, so it cannot use steps`);
  }
  if (state.hook) throw new PermanentError(`"${name}" has failed, so it cannot use steps`);
  return startSteps(new JobStepHost(job, bus, endings), bus);
}

/** Connects a job to its steps. A handler whose run has ended must not go on to its next step, so nothing settles then. */
class JobStepHost implements StepHost {
  readonly id: string;
  readonly name: string;
  readonly queue: string;
  readonly createdAt: number;
  readonly tenant: string | undefined;
  readonly metadata: Metadata;
  readonly maxAttempts: number;
  readonly journaled: boolean;
  readonly #job: Job;
  readonly #bus: BusConfig;
  readonly #endings: StepEndings;

  constructor(job: Job, bus: BusConfig, endings: StepEndings) {
    this.id = job.id;
    this.name = job.name;
    this.queue = job.queue;
    this.createdAt = job.createdAt;
    this.tenant = job.tenant;
    this.metadata = job.metadata;
    this.maxAttempts = job.maxAttempts;
    this.journaled = job.state.claimed.journaled ?? false;
    this.#job = job;
    this.#bus = bus;
    this.#endings = endings;
  }

  get attempt(): number {
    return this.#job.attempt;
  }

  get abortReason(): KeelqError | undefined {
    return this.#job.abortReason;
  }

  get signalWasRead(): boolean {
    return this.#job.signalWasRead;
  }

  get handlerEnded(): boolean {
    return this.#job.handlerEnded;
  }

  onHandlerEnd(listener: () => void): void {
    this.#job.onHandlerEnd = listener;
  }

  now(): number {
    return this.#job.state.source.toStorageTime(performance.now());
  }

  read(prefix: string, after?: string): Promise<JournalPage> {
    const { state } = this.#job;
    return new Promise((resolve) => {
      if (state.inHandler)
        void state.source.readJournal(this.id, prefix, after).then((page) => state.inHandler && resolve(page));
    });
  }

  write({ put, erase, spawn, resetAttempts: reset }: JournalChange): Promise<void> {
    const job = this.#job;
    const { id, state } = job;
    return new Promise((resolve, reject) => {
      if (!state.inHandler) return;
      // Resetting makes storage rewrite the record, which is needless while no attempt has been used.
      const resetAttempts = (reset && job.attempt > 1) || undefined;
      if (resetAttempts) job.attempt = 1;
      const onAnswer = (accepted: boolean): void => {
        if (!state.inHandler) return;
        if (accepted) resolve();
        else reject(job.abortReason ?? new KeelqError('KEELQ_CANCELLED', 'The command was cancelled'));
      };
      state.source.settle({ kind: 'journal', id, job, put, erase, spawn, resetAttempts, onAnswer });
    });
  }

  suspend(wakeAt: number | undefined, signals: number): void {
    this.#endings.suspend({ kind: 'suspend', id: this.id, job: this.#job, wakeAt, signals });
    this.#job.interrupt();
  }

  async wake({ queue, id, name, topic, value }: Wake): Promise<void> {
    const { journals } = requireQueueRepository(this.#bus.repository, 'a worker');
    const answer = await journals.notify(queue, { id, name }, topic, value);
    if (answer === 'full') throw new Error('it has too many notifications');
  }

  fail(error: unknown): void {
    this.#endings.fail(this.#job, error);
    this.#job.interrupt(error);
  }
}

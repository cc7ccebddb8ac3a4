import type { BusConfig } from '../../bus/config.js';
import { KeelqError, PermanentError } from '../../errors.js';
import { startSteps } from '../../steps/start-steps.js';
import type { Job, JobSteps, Verdict } from '../job.js';
import { released } from './verdict.js';

/** The two ways in which a step ends a run without the handler's returning. */
interface Endings {
  suspend(verdict: Verdict): void;
  fail(error: unknown): void;
}

/** Connects a job to its steps (see `StepHost`). */
export function openSteps(job: Job, bus: BusConfig, endings: Endings): JobSteps {
  const { id, name, queue, createdAt, tenant, metadata, maxAttempts, state } = job;
  if (state.handler?.batchSize) {
    throw new PermanentError(`"${name}" has a batch handler, whose commands end together, so it cannot use steps`);
  }
  if (state.hook) throw new PermanentError(`"${name}" has failed, so it cannot use steps`);
  const isRunning = (): boolean => state.phase === 'running' && !state.hook;
  // A handler whose run has ended must not go on to its next step.
  const whileRunning = <Value>(work: (resolve: (value: Value) => void, reject: (error: unknown) => void) => void) =>
    new Promise<Value>((resolve, reject) => {
      if (!isRunning()) return;
      work(
        (value) => isRunning() && resolve(value),
        (error) => isRunning() && reject(error),
      );
    });

  return startSteps(
    {
      id,
      name,
      queue,
      createdAt,
      tenant,
      metadata,
      maxAttempts,
      journaled: state.claimed.journaled ?? false,
      get attempt() {
        return job.attempt;
      },
      get abortReason() {
        return job.abortReason;
      },
      get signalWasRead() {
        return job.signalWasRead;
      },
      now: () => state.source.toStorageTime(performance.now()),
      read: (prefix, after) =>
        whileRunning((resolve) => void state.source.readJournal(id, prefix, after).then(resolve)),
      write: (change) =>
        whileRunning((resolve, reject) => {
          // Resetting makes storage rewrite the record, which is needless while no attempt has been used.
          const resetAttempts = (change.resetAttempts && job.attempt > 1) || undefined;
          if (resetAttempts) job.attempt = 1;
          const onAnswer = (accepted: boolean): void =>
            accepted
              ? resolve()
              : reject(job.abortReason ?? new KeelqError('KEELQ_CANCELLED', 'The command was cancelled'));
          state.source.settle({ ...change, resetAttempts, kind: 'journal', id, job, onAnswer });
        }),
      suspend(wakeAt, signals) {
        endings.suspend(state.disowned ? released(job) : { kind: 'suspend', id, job, wakeAt, signals });
        job.interrupt();
      },
      fail(error) {
        endings.fail(error);
        job.interrupt(error);
      },
    },
    bus,
  );
}

/*
 * `onFailed` must run at least once, even if its worker dies. So a final failure is first stored on the command, which
 * stays claimed, and the command moves to the failed ones only after the hook. A worker that claims a command with such
 * a failure runs the hook and not the handler.
 */

import { runInCleanContext } from '../../command/clean-context.js';
import type { Handler, RunFacts } from '../../command/handler.js';
import { Run } from '../../command/run.js';
import { validate } from '../../command/validation.js';
import { hasCode, KeelqError } from '../../errors.js';
import { toStoredError } from '../../storage/stored-error.js';
import type { Job, Verdict } from '../job.js';
import { released } from './verdict.js';

const DEADLINE_MS = 30_000;

/** The job's own signal may be aborted already, as after a timeout, so the hook gets a context with a fresh one. */
class HookRun extends Run {
  readonly #job: Job;

  constructor(job: Job, attempt: number) {
    super(job.id, job.name, job.queue);
    const { maxAttempts, inline, createdAt, tenant, tickAt, metadata } = job;
    Object.assign(this, { attempt, maxAttempts, inline, createdAt, tenant, tickAt, metadata } satisfies RunFacts);
    this.#job = job;
  }

  override get step(): never {
    throw new KeelqError('KEELQ_INVALID_OPTION', `The onFailed of "${this.name}" cannot use steps`);
  }

  protected override reportLog(values: unknown[]): void {
    this.#job.log(...values);
  }
}

/** Resolves with the job's last verdict, and never rejects. */
export async function runFailureHook(failure: Verdict & { kind: 'failed' }): Promise<Verdict> {
  const { job, id, attempts, error, erase } = failure;
  const context = new HookRun(job, Math.max(1, attempts));
  job.state.hook = context;
  const stored =
    job.state.claimed.error?.final ??
    (await new Promise<boolean>((onAnswer) => {
      job.state.source.settle({
        kind: 'failing',
        id,
        job,
        attempts,
        error: { ...error, final: true },
        erase,
        onAnswer,
      });
    }));
  if (!stored || context.abortReason) return released(job);
  try {
    await callWithDeadline(job, failure.thrown, context);
  } catch (thrown) {
    if (context.abortReason && !hasCode(context.abortReason, 'KEELQ_TIMEOUT')) return released(job);
    const { group: _group, stack: _stack, ...onFailedError } = toStoredError(thrown);
    return { ...failure, error: { ...error, onFailedError } };
  }
  // A hook that looked at an aborted signal may have cut its work short, and runs again elsewhere.
  return context.abortReason && context.signalWasRead ? released(job) : failure;
}

async function callWithDeadline(job: Job, error: unknown, context: HookRun): Promise<void> {
  const { policy, onFailed } = job.state.handler as Handler;
  const { input } = job.state;
  // The command may have failed because its payload breaks the schema, and the hook should still see it.
  const payload = await (async () => validate(policy, input))().catch(() => input);
  let timer: NodeJS.Timeout | undefined;
  const deadline = new Promise((_, reject) => {
    timer = setTimeout(() => {
      context.abort(new KeelqError('KEELQ_TIMEOUT', `The onFailed of "${job.name}" timed out after ${DEADLINE_MS} ms`));
      reject(context.abortReason);
    }, DEADLINE_MS).unref();
  });
  try {
    await Promise.race([runInCleanContext(() => onFailed?.(payload, error, context)), deadline]);
  } finally {
    clearTimeout(timer);
  }
}

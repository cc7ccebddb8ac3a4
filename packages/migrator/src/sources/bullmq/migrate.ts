// Moves a BullMQ or Bull queue. No script may touch both its keys and keelq's, so each page of jobs is copied and then
// removed (see `Target`). That is safe only while nothing else takes jobs, so the run keeps checking for workers. Jobs
// that must stay keep their places at the front of their list, and each page is read from just behind them.
import { checkKnown, checkName, checkQueue, checkTypes } from '@keelq/core/storage';
import { MigrationError } from '../../errors.js';
import { conclude, RUN_OPTIONS, type RunOptions } from '../../run/options.js';
import { withServer } from '../../run/server.js';
import { type Report, Tally } from '../../run/tally.js';
import { Converter } from '../../target/convert.js';
import { Target, type Transfer } from '../../target/target.js';
import { continuesSchedule, fingerprintOf, type Route, toArrival } from './job.js';
import { type Job, type JobState, MOVED_STATES, SourceQueue, type System } from './source.js';

export interface BullMQOptions extends RunOptions {
  /** The name of the BullMQ or Bull queue, on the same server. */
  readonly source: string;
  /** The keelq queue for all its jobs. Default: the queue of each one's handler, or else the default queue. */
  readonly queue?: string;
  /** The source's `prefix` option. Default `'bull'`. */
  readonly bullmqPrefix?: string;
}

const SKIP_REASONS = ['active', 'flow', 'scheduler', 'duplicate', 'conflict'] as const;
type SkipReason = (typeof SKIP_REASONS)[number];

export interface BullMQReport extends Report<SkipReason> {
  /** Which system wrote the queue. */
  readonly system: System;
  /** The queue's job schedulers and repeatable jobs, which are left where they are. */
  readonly schedulers: number;
  /** Only a dry run goes ahead while there are any. */
  readonly liveWorkers: number;
}

const WORKER_CHECK_EVERY_MS = 1000;

/** Moves the waiting, prioritised, delayed, stalled and failed jobs of a BullMQ or Bull queue that has no live workers. */
export async function migrateFromBullMQ(options: BullMQOptions): Promise<BullMQReport> {
  checkKnown('migrateFromBullMQ', options, [...RUN_OPTIONS, 'source', 'queue', 'bullmqPrefix']);
  const { source, queue, bullmqPrefix = 'bull', dryRun, onProgress } = options;
  checkName('source', source);
  checkName('bullmqPrefix', bullmqPrefix);
  if (queue !== undefined) checkQueue(queue);
  checkTypes('boolean', { dryRun });
  checkTypes('function', { onProgress });
  const converter = new Converter(options);
  return withServer(options, async (server) => {
    await server.check();
    const sourceQueue = new SourceQueue(server, bullmqPrefix, source);
    const route = { system: await sourceQueue.identify(), source, queue };
    return new JobMover(sourceQueue, new Target(server, converter.codec, options), converter, route, options).run();
  });
}

type JobTransfer = Transfer & { readonly job: Job; readonly fingerprint: string };

/** Takes one page at a time, so that the jobs keep their order. */
class JobMover {
  readonly #source: SourceQueue;
  readonly #target: Target;
  readonly #converter: Converter;
  readonly #route: Route;
  readonly #options: BullMQOptions;
  readonly #tally = new Tally(SKIP_REASONS);
  #checkAt = 0;

  constructor(source: SourceQueue, target: Target, converter: Converter, route: Route, options: BullMQOptions) {
    this.#source = source;
    this.#target = target;
    this.#converter = converter;
    this.#route = route;
    this.#options = options;
  }

  async run(): Promise<BullMQReport> {
    const [source, tally, dryRun] = [this.#source, this.#tally, this.#options.dryRun ?? false];
    await this.#refuseWorkers();
    for (const state of MOVED_STATES) tally.total += await source.count(state);
    for (const state of MOVED_STATES) await this.#moveState(state);
    tally.skip('flow', await source.count('waiting-children'));
    conclude(tally, this.#options);
    const liveWorkers = dryRun ? await source.countWorkers() : 0;
    const report = tally.report(dryRun, this.#target.rehearsal?.report());
    return { ...report, system: this.#route.system, schedulers: await source.count('repeat'), liveWorkers };
  }

  async #refuseWorkers(): Promise<void> {
    if (this.#options.dryRun || performance.now() < this.#checkAt) return;
    if ((await this.#source.countWorkers()) > 0) {
      const message = `The BullMQ queue "${this.#source.name}" has live workers, so a job could run twice. Stop them first`;
      throw new MigrationError('KEELQ_LIVE_WORKERS', message);
    }
    this.#checkAt = performance.now() + WORKER_CHECK_EVERY_MS;
  }

  /** Stops after as many jobs as there were at first, since producers may still be adding more. */
  async #moveState(state: JobState): Promise<void> {
    let staying = 0;
    for (let left = await this.#source.count(state); left > 0 && this.#tally.refused === 0; ) {
      await this.#refuseWorkers();
      const readAt = await this.#target.now();
      const jobs = await this.#source.read(state, staying);
      if (jobs.length === 0) return;
      const transfers = jobs.filter((job) => this.#isMovable(job)).map((job) => this.#toTransfer(job));
      await this.#store(state, transfers, readAt);
      const { leaving, undecided } = this.#settle(transfers);
      staying += jobs.length - (this.#options.dryRun ? 0 : leaving + undecided);
      left -= jobs.length - undecided;
      this.#tally.scanned += jobs.length - undecided;
      this.#options.onProgress?.(this.#tally.progress());
    }
  }

  #isMovable(job: Job): boolean {
    const reason = reasonToStay(job);
    if (reason) this.#tally.skip(reason);
    // An entry with no job behind it is one of the markers that older versions put into the list.
    return !reason && (job.name ?? job.data) !== null;
  }

  #toTransfer(job: Job): JobTransfer {
    const fingerprint = fingerprintOf(this.#source.base, job);
    return { job, fingerprint, arrival: toArrival(this.#converter, job, fingerprint, this.#route) };
  }

  #store(state: JobState, transfers: readonly JobTransfer[], readAt: number): Promise<void> {
    return this.#target.copyThenRemove(transfers, {
      readAt,
      fingerprint: ({ fingerprint }) => fingerprint,
      remove: async (batch) => {
        const jobs = batch.map(({ job }) => job);
        const gone = await this.#source.remove(state, jobs);
        return batch.filter((_, index) => gone[index]);
      },
    });
  }

  /** An undecided job was read too long ago, or before another run removed it. The next page has it, if it exists. */
  #settle(transfers: readonly JobTransfer[]): { leaving: number; undecided: number } {
    const counts = { leaving: 0, undecided: 0 };
    for (const { arrival, outcome } of transfers) {
      if (outcome === undefined || outcome === 'changed' || outcome === 'vanished') counts.undecided += 1;
      else this.#tally.count(arrival, outcome);
      if (outcome === 'moved' || outcome === 'duplicate') counts.leaving += 1;
    }
    return counts;
  }
}

function reasonToStay(job: Job): SkipReason | undefined {
  if (job.state === 'active' && job.locked) return 'active';
  if (job.inFlow) return 'flow';
  // A scheduler adds its next job when this one starts, so taking it would end the schedule.
  return continuesSchedule(job) ? 'scheduler' : undefined;
}

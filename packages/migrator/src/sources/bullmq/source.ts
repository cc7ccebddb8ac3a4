import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, LIMITS } from '@keelq/core/storage';
import { toBytes } from '../../bytes.js';
import { MigrationError } from '../../errors.js';
import { READ_JOBS, REMOVE_JOBS } from '../../lua/scripts.js';
import type { Server } from '../../run/server.js';

/**
 * The states that are moved, in the order in which BullMQ would run them. An active job whose lock has expired has lost
 * its worker, and the next worker would put it first in line. Before BullMQ 6, `paused` held jobs too.
 */
export const MOVED_STATES = ['active', 'paused', 'wait', 'prioritized', 'delayed', 'failed'] as const;
export type JobState = (typeof MOVED_STATES)[number];

/** The fields of a job that `READ_JOBS` replies with, in this order, after its id, its score, `inFlow` and `locked`. */
const JOB_FIELDS = [
  'name',
  'data',
  'opts',
  'timestamp',
  'priority',
  'atm',
  'attemptsMade',
  'failedReason',
  'stacktrace',
  'finishedOn',
  'rjk',
  'defa',
] as const;

const LISTS = new Set(['paused', 'wait', 'active']);
/** Removing from a list passes over the jobs that stay, so the more stay, the fewer one script takes. */
const LIST_STEPS = 1_000_000;
/** How long to look for a worker that has lost its connection. By default it tries again every second at first. */
const RECONNECT = { looks: 12, everyMs: 250 };

export type Job = Record<(typeof JOB_FIELDS)[number], Buffer | null> & {
  readonly id: Buffer;
  readonly state: JobState;
  readonly score: number;
  readonly inFlow: boolean;
  readonly locked: boolean;
};

/** Bull came before BullMQ. Their keys have the same names, but a few of their rules differ. */
export type System = 'bullmq' | 'bull';

/** A BullMQ or Bull queue, reached through keelq's connection: that one never hangs, and serves Sentinel and Cluster too. */
export class SourceQueue {
  readonly name: string;
  /** The start of each of its keys. */
  readonly base: string;
  readonly #server: Server;
  readonly #prefix: string;
  /** What `stalled-check` held when workers were first counted. */
  #firstCheck: string | undefined;

  constructor(server: Server, prefix: string, name: string) {
    this.name = name;
    this.base = `${prefix}:${name}:`;
    this.#server = server;
    this.#prefix = prefix;
  }

  /** Only BullMQ keeps a stream of events, and its length in `meta`. Bull has `meta` too while it is paused. */
  async identify(): Promise<System> {
    if ((await this.#ask('EXISTS', 'events')) || (await this.#ask('HEXISTS', 'meta', 'opts.maxLenEvents')))
      return 'bullmq';
    if ((await this.#ask('EXISTS', 'id')) || (await this.#ask('EXISTS', 'meta'))) return 'bull';
    const message = `This server has no BullMQ queue "${this.name}" under the prefix "${this.#prefix}", nor a Bull queue`;
    throw new MigrationError('KEELQ_NO_SUCH_QUEUE', message);
  }

  count(state: JobState | 'waiting-children' | 'repeat'): Promise<number> {
    return this.#ask(LISTS.has(state) ? 'LLEN' : 'ZCARD', state);
  }

  /** `stalled-check` outlives a worker that has stopped, so by itself it is only a reason to keep looking. */
  async countWorkers(): Promise<number> {
    let looksLeft = 0;
    if (this.#firstCheck === undefined) {
      this.#firstCheck = await this.#readStalledCheck();
      if (this.#firstCheck !== '') looksLeft = RECONNECT.looks;
    }
    for (; ; looksLeft--) {
      const count = await this.#lookForWorkers();
      if (count > 0 || looksLeft === 0) return count;
      await sleep(RECONNECT.everyMs);
    }
  }

  async #lookForWorkers(): Promise<number> {
    try {
      const counts = await Promise.all((await this.#server.nodes()).map((node) => this.#countWorkersOn(node)));
      const check = await this.#readStalledCheck();
      return Math.max(...counts, check !== '' && check !== this.#firstCheck ? 1 : 0);
    } catch (error) {
      if (!hasCode(error, 'KEELQ_STORAGE_REFUSED')) throw error;
      // Some hosts refuse CLIENT LIST. A running worker keeps setting this key, which lasts 30 s by default.
      return this.#ask('EXISTS', 'stalled-check');
    }
  }

  async read(state: JobState, offset: number): Promise<Job[]> {
    const count = LISTS.has(state) ? Math.min(Math.ceil(LIST_STEPS / offset), LIMITS.batchCount) : LIMITS.batchCount;
    const args = [kindOf(state), `${offset}`, `${count}`, `${LIMITS.batchBytes}`, ...JOB_FIELDS];
    type Row = [Buffer, Buffer, number, number, ...(Buffer | null)[]];
    const rows = await this.#server.runOnSource<Row[]>(READ_JOBS, args, this.#keysFor(state));
    return rows.map(([id, score, inFlow, locked, ...values]) => {
      const fields = Object.fromEntries(JOB_FIELDS.map((field, index) => [field, values[index] || null]));
      return { ...fields, id, state, score: Number(`${score}`), inFlow: inFlow > 0, locked: locked > 0 } as Job;
    });
  }

  /** Resolves with whether each is gone. */
  async remove(state: JobState, jobs: readonly Job[]): Promise<boolean[]> {
    const args = [kindOf(state), ...jobs.flatMap(({ id, timestamp }) => [toBytes(id), `${timestamp ?? ''}`])];
    return (await this.#server.runOnSource<number[]>(REMOVE_JOBS, args, this.#keysFor(state))).map(Boolean);
  }

  /** A worker names its blocking connection after its queue. The list covers every database of the server. */
  async #countWorkersOn(node: string | undefined): Promise<number> {
    const ask = async (what: string): Promise<string> => `${await this.#server.read(['CLIENT', what], { node })}`;
    const [own, all] = await Promise.all([ask('INFO'), ask('LIST')]);
    const database = / db=\d+ /.exec(own)?.[0] ?? '';
    const name = ` name=${this.#prefix}:${Buffer.from(this.name).toString('base64')}`;
    const isWorker = (line: string): boolean => line.includes(`${name} `) || line.includes(`${name}:w:`);
    return all.split('\n').filter((line) => isWorker(line) && line.includes(database)).length;
  }

  /** When a worker last looked for stalled jobs, or empty. Only workers set it, and it lasts their `stalledInterval`. */
  async #readStalledCheck(): Promise<string> {
    const key = `${this.base}stalled-check`;
    return `${(await this.#server.read(['GET', key], { key })) ?? ''}`;
  }

  #keysFor(state: JobState): string[] {
    return [this.base + state, this.base];
  }

  #ask(command: string, type: string, ...args: string[]): Promise<number> {
    const key = this.base + type;
    return this.#server.read([command, key, ...args], { key });
  }
}

function kindOf(state: JobState): string {
  return LISTS.has(state) ? 'list' : 'zset';
}

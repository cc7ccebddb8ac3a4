import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { readJournal } from './journal.js';

export const MAX_ATTEMPTS = 3;
export const TENANT_CONCURRENCY = 2;
export const QUOTES_KEPT = 50;
export const TICK_MS = 500;

/** What a producer wrote down about one dispatch. */
export interface Dispatch {
  /** Its own name for the command, carried in the payload. */
  readonly tag: string;
  /** Its place among this producer's dispatches. */
  readonly position: number;
  /** How many attempts the handler is to fail. */
  readonly failures: number;
  readonly delayMs?: number;
  /** Includes its scope: the queue and the tenant. */
  readonly orderingKey?: string;
  /** Its tenant, if it went to the queue that limits each. */
  readonly limitedTenant?: string;
  readonly id: string;
  readonly outcome: 'stored' | 'duplicate' | 'not-stored' | 'unknown';
  /** For a dispatch in a transaction: what became of the order that was saved with it. */
  readonly transaction?: 'committed' | 'rolled back';
  readonly calledAt: number;
  readonly answeredAt: number;
}

/** A handler writes one line as it starts, and one as it ends. */
export type RunLine = [tag: string, at: number, id: string, attempt: number] | [tag: string, at: number];

export interface Run {
  /** Names one process: a restarted worker has a new name. */
  readonly worker: string;
  readonly id: string;
  readonly attempt: number;
  readonly startedAt: number;
  endedAt?: number;
}

/** A worker was killed, or was frozen or cut off for longer than its lease. */
export interface Absence {
  readonly worker: string;
  readonly from: number;
  readonly to: number;
}

export interface Evidence {
  readonly dispatches: readonly Dispatch[];
  /** By tag, earliest first. */
  readonly runs: ReadonlyMap<string, readonly Run[]>;
  readonly absences: readonly Absence[];
  /** The ids and values of the failed hash. */
  readonly failed: ReadonlyMap<string, string>;
  /** The ids left in the pending hash. */
  readonly pending: readonly string[];
}

/** What the producer of features did, or was promised. */
export type Plan =
  /** `answer` is the result, or the code of the error. */
  | { readonly kind: 'result'; readonly tag: string; readonly answer: string }
  | { readonly kind: 'burst'; readonly sent: readonly { readonly tag: string; readonly replacedEarlier: boolean }[] }
  | { readonly kind: 'removed'; readonly count: number }
  | { readonly kind: 'retried'; readonly tags: readonly string[] }
  | { readonly kind: 'schedule'; readonly from: number; readonly to: number }
  /** `hellos` counts the calls that were made to store the first notification. */
  | {
      readonly kind: 'tree';
      readonly path: string;
      readonly size: number;
      readonly hellos: number;
      readonly cancelled: boolean;
    };

export interface FeatureEvidence extends Pick<Evidence, 'absences'> {
  readonly plans: readonly Plan[];
  /** By tag, earliest first. */
  readonly featureRuns: Evidence['runs'];
  /** Keys that the server should no longer have. */
  readonly leftovers: readonly string[];
  readonly quotesKept: number;
}

export interface HeardOutcome {
  readonly type: 'succeeded' | 'retrying' | 'failed' | 'cancelled';
  readonly id: string;
  readonly attempt?: number;
}

/** What the follower wrote down about one event. */
export type Heard = HeardOutcome | { readonly type: 'missed'; readonly queue: string; readonly count: number };

export interface OutcomeEvidence extends Pick<Evidence, 'dispatches' | 'runs' | 'failed'> {
  /** The ids for which `onFailed` ran to its end. */
  readonly hooked: ReadonlySet<string>;
  readonly heard: readonly Heard[];
}

export interface Violation {
  readonly rule: string;
  /** A tag, an id, a key or a plan. */
  readonly subject: string;
}

export async function readJournals(
  folder: string,
): Promise<Omit<OutcomeEvidence, 'failed'> & Pick<FeatureEvidence, 'plans' | 'featureRuns'>> {
  const hooked = new Set<string>();
  const heard: Heard[] = [];
  const plans: Plan[] = [];
  const featureRuns = new Map<string, Run[]>();
  const dispatches: Dispatch[] = [];
  const runs = new Map<string, Run[]>();
  for (const name of await readdir(folder)) {
    const path = join(folder, name);
    if (name.startsWith('worker')) await readRuns(name, path, runs);
    if (name.startsWith('features-')) await readRuns(name.slice('features-'.length), path, featureRuns);
    if (name.startsWith('hooks-')) for await (const id of readJournal<string>(path)) hooked.add(id);
    if (name === 'follower') for await (const event of readJournal<Heard>(path)) heard.push(event);
    if (name === 'plans') for await (const plan of readJournal<Plan>(path)) plans.push(plan);
    if (name.startsWith('producer'))
      for await (const dispatch of readJournal<Dispatch>(path)) dispatches.push(dispatch);
  }
  for (const list of [...runs.values(), ...featureRuns.values()]) list.sort((a, b) => a.startedAt - b.startedAt);
  return { dispatches, runs, plans, featureRuns, hooked, heard };
}

async function readRuns(worker: string, path: string, runs: Map<string, Run[]>): Promise<void> {
  for await (const line of readJournal<RunLine>(path)) {
    const [tag, at] = line;
    const known = runs.get(tag) ?? [];
    if (line.length === 4) runs.set(tag, [...known, { worker, id: line[2], attempt: line[3], startedAt: at }]);
    else (known.find((run) => run.worker === worker && run.endedAt === undefined) as Run).endedAt = at;
  }
}

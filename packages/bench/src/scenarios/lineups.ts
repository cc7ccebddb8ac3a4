import type { Place } from '../contenders/contender.js';
import type { Library } from '../contenders/index.js';
import { NO_PREFETCH, type Target } from '../report/results.js';
import type { Lab } from '../run/lab.js';
import type { Plan } from '../run/plan.js';
import type { Size } from '../run/sampling.js';
import type { Job, ParamsOf, WorkloadName } from '../workloads/index.js';
import type { QueueParams } from '../workloads/rig.js';
import { type Entry, type Lineup, type Metric, PLAIN, rate } from './scenario.js';

type QueueWorkload = { [Name in WorkloadName]: ParamsOf<Name> extends QueueParams ? Name : never }[WorkloadName];

/** A workload's parameters, less those that differ between contenders. */
export type Shared<Name extends QueueWorkload> = Omit<ParamsOf<Name>, 'library' | 'place'>;

export type Prepare = (lab: Lab) => Promise<Lineup>;

export type Name = Library | typeof NO_PREFETCH;

export const ON_REDIS: readonly Name[] = ['keelq', 'BullMQ', 'bee-queue'];
/** Every drain is also measured without prefetch, since most peers never claim ahead of a free slot. */
export const KEELQ_BOTH_WAYS: readonly Name[] = ['keelq', NO_PREFETCH];
export const DRAINERS: readonly Name[] = [...KEELQ_BOTH_WAYS, 'BullMQ', 'bee-queue'];
export const GRAPHILE = 'graphile-worker';
export const TWICE_WITHOUT_PREFETCH = { ratio: 2, of: NO_PREFETCH };

/** Prefetch has no part in dispatching, so that figure is given once. */
export function dispatchRate(title: string, ...targets: Target[]): Metric {
  return { ...rate(title, ...targets), reading: 'dispatchRate', without: [NO_PREFETCH] };
}

/** The same workload for each contender, on the same servers. */
export function entriesOf<Workload extends QueueWorkload>(
  names: readonly Name[],
  { url, cluster, database }: Omit<Place, 'name'>,
  workload: Workload,
  shared: Shared<Workload>,
): Entry[] {
  return names.map((name) => {
    const own =
      name === NO_PREFETCH
        ? { library: 'keelq', prefetch: false, place: { url, cluster, database, name: 'single' } }
        : { library: name, place: { url, cluster, database, name: 'command' } };
    return { name, job: { workload, params: { ...shared, ...own } } as Job };
  });
}

/** The contenders side by side on an empty server, and on a new Postgres if any of them needs one. */
export function beside<Workload extends QueueWorkload>(
  names: readonly Name[],
  workload: Workload,
  shared: Shared<Workload>,
): Prepare {
  return async (lab) => {
    const needsPostgres = 'outbox' in shared || (names.includes(GRAPHILE) && lab.runs(GRAPHILE));
    const [{ url }, database] = await Promise.all([lab.emptyServer(), needsPostgres ? lab.newPostgres() : undefined]);
    return { entries: entriesOf(names, { url, database }, workload, shared) };
  };
}

/** As `beside`, with the server emptied before every sample. */
export function besideOnEmpty<Workload extends QueueWorkload>(
  names: readonly Name[],
  workload: Workload,
  shared: Shared<Workload>,
): Prepare {
  return async (lab) => {
    const { entries } = await beside(names, workload, shared)(lab);
    return { entries: entries.map((entry) => ({ ...entry, around: (sample) => lab.emptyServer().then(sample) })) };
  };
}

/** Each contender on a server of its own, for figures that are read from the server. */
export function apart<Workload extends QueueWorkload>(
  names: readonly Name[],
  workload: Workload,
  shared: Shared<Workload>,
): Prepare {
  return async (lab) => {
    const alone = async (name: Name): Promise<Entry[]> => entriesOf([name], await lab.newServer(), workload, shared);
    return { entries: (await Promise.all(names.map(alone))).flat() };
  };
}

/** keelq on the empty server, under a prefix of its own. */
export async function plainEntry<Workload extends QueueWorkload>(
  lab: Lab,
  workload: Workload,
  shared: Shared<Workload>,
): Promise<Entry> {
  const place = { url: (await lab.emptyServer()).url, name: 'plain' };
  return { name: PLAIN, job: { workload, params: { ...shared, library: 'keelq', place } } as Job };
}

/** As many commands as each contender gets through in a short sample, or in `sampleMs`. */
export function fitted(plan: Plan, min = 1000, max = 200_000, sampleMs = plan.sampleMs): Exclude<Size, number> {
  return { min: plan.scaled(min), max: plan.scaled(max), sampleMs };
}

import type { Row, Target } from '../report/results.js';
import type { Lab } from '../run/lab.js';
import type { Size } from '../run/sampling.js';
import type { Job } from '../workloads/index.js';
import type { Sample } from '../workloads/workload.js';

/** One contender of a scenario. Its name is also that of its process. */
export interface Entry {
  readonly name: string;
  readonly job: Job;
  /** Wraps each sample, in the runner's process. */
  around?(sample: () => Promise<Sample>): Promise<Sample>;
}

/** Which reading of the samples makes a row of the report. */
export interface Metric extends Omit<Row, 'subject' | 'figures'> {
  readonly reading: string;
  /** The contenders that have no figure of their own in this row. */
  readonly without?: readonly string[];
}

export interface Lineup {
  /** The first is the one that targets apply to. */
  readonly entries: readonly Entry[];
  readonly note?: string;
}

export interface Scenario {
  readonly id: string;
  readonly section: string;
  /** What is timed, in Markdown, for the page. Scenarios with the same text share one paragraph. */
  readonly method: string;
  readonly metrics: readonly Metric[];
  readonly size: Size;
  /** In a full run. Default 3. `'together'` is one sample of a fixed size, taken by all contenders at once. */
  readonly rounds?: number | 'together';
  /** Shares its processes with no other scenario. */
  readonly isolated?: boolean;
  /** One sample may take minutes on a slow machine. */
  readonly long?: boolean;
  /** Takes so long that it runs after all the others, which a run that is cut short then still has. */
  readonly last?: boolean;
  prepare(lab: Lab): Promise<Lineup>;
}

export type Draft = Omit<Scenario, 'section'>;

export function section(name: string, drafts: readonly Draft[]): Scenario[] {
  return drafts.map((draft) => ({ ...draft, section: name }));
}

/** Where no peer has the feature, keelq is compared with itself without it. */
export const PLAIN = 'plain keelq';

export const TRAIL_NO_PEER: Target = { ratio: 1 };

export function rate(title: string, ...targets: Target[]): Metric {
  return { reading: 'rate', title, unit: '/s', targets };
}

export function time(reading: string, title: string, ...targets: Target[]): Metric {
  return { reading, title, unit: 'ms', targets };
}

export function count(value: number): string {
  return value.toLocaleString('en');
}

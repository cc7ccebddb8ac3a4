import { z } from 'zod';

/** Two contenders that are shown beside the peers, and are not counted among them. */
export const NO_PREFETCH = 'keelq, no prefetch';
export const NO_QUEUE = 'no queue';

const TARGET = z.union([
  /** At least so many times better than the named contender, or than the best peer. `of` replaces the subject. */
  z.object({ ratio: z.number(), against: z.string().optional(), of: z.string().optional() }),
  /** Less than this, in the row's unit. */
  z.object({ under: z.number() }),
  z.object({ atMost: z.number() }),
  /** No worse than the subject's own figure in the scenario's row of this title. */
  z.object({ sameAs: z.string() }),
]);

const FIGURE = z.object({
  name: z.string(),
  median: z.number(),
  /** The median absolute deviation, as a share of the median. */
  spread: z.number(),
  /** How many commands or calls one sample had. */
  size: z.number(),
  values: z.array(z.number()),
});

const ROW = z.object({
  title: z.string(),
  /** More is better for `/s`, and less for all the others. */
  unit: z.enum(['/s', 'ms', 'µs', 'B', 'MB', '/day', 'queries/s', 'connections']),
  targets: z.array(TARGET),
  /** The contender that the ratio is shown to. Default: the best peer. */
  against: z.string().optional(),
  /** The table that shows it, if not its scenario's. */
  section: z.string().optional(),
  charted: z.boolean().optional(),
  /** The contender that the targets apply to. */
  subject: z.string(),
  figures: z.array(FIGURE),
});

const OUTCOME = z.object({
  id: z.string(),
  section: z.string(),
  date: z.string(),
  seconds: z.number(),
  rows: z.array(ROW),
  note: z.string().optional(),
  error: z.string().optional(),
});

const ENVIRONMENT = z.object({
  machine: z.string(),
  server: z.string(),
  node: z.string(),
  packages: z.record(z.string(), z.string()),
});

export const RESULTS = z.object({
  format: z.literal(2),
  mode: z.object({ quick: z.boolean(), scale: z.number(), only: z.string().optional() }),
  environment: ENVIRONMENT,
  outcomes: z.array(OUTCOME),
});

export type Target = z.infer<typeof TARGET>;
export type Figure = z.infer<typeof FIGURE>;
export type Row = z.infer<typeof ROW>;
export type Outcome = z.infer<typeof OUTCOME>;
export type Environment = z.infer<typeof ENVIRONMENT>;
export type Results = z.infer<typeof RESULTS>;

/** Adds a scenario's outcome, or replaces its earlier one. `order` lists the ids of the scenarios that exist. */
export function withOutcome(results: Results, outcome: Outcome, order: readonly string[]): Results {
  const byId = new Map([...results.outcomes, outcome].map((one) => [one.id, one]));
  return { ...results, outcomes: order.flatMap((id) => byId.get(id) ?? []) };
}

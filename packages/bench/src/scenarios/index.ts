import type { Plan } from '../run/plan.js';
import { client } from './client.js';
import { features } from './features.js';
import { headline } from './headline.js';
import { layout } from './layout.js';
import { migration } from './migration.js';
import { operations } from './operations.js';
import { outbox } from './outbox.js';
import type { Scenario } from './scenario.js';
import { steps } from './steps.js';
import { tenants } from './tenants.js';
import { throughput } from './throughput.js';

/** Every scenario, in the order of the report. */
export function allScenarios(plan: Plan): Scenario[] {
  const lists = [headline, throughput, features, outbox, tenants, steps, layout, operations, migration, client];
  return lists.flatMap((list) => list(plan));
}

/**
 * A pattern picks the scenario whose id it is, or else those whose ids hold it, or else the sections whose titles
 * do. Without patterns, all are picked.
 */
export function select<One extends Pick<Scenario, 'id' | 'section'>>(all: One[], patterns: readonly string[]): One[] {
  if (patterns.length === 0) return all;
  const chosen = patterns.flatMap((typed) => {
    const pattern = typed.trim().toLowerCase();
    const matches = [
      all.filter(({ id }) => id === pattern),
      all.filter(({ id }) => id.includes(pattern)),
      all.filter(({ section }) => section.toLowerCase().includes(pattern)),
    ].find(({ length }) => length > 0);
    if (!matches) throw new Error(`No scenario matches "${typed}". See --list`);
    return matches;
  });
  return all.filter((scenario) => chosen.includes(scenario));
}

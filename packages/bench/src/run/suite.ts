import type { Figure, Outcome, Row } from '../report/results.js';
import type { Entry, Metric, Scenario } from '../scenarios/scenario.js';
import type { Session } from '../workloads/workload.js';
import { PATIENCE_MS } from './agent.js';
import type { Lab } from './lab.js';
import type { Plan } from './plan.js';
import { type Series, type Subject, sampleInTurn, sampleTogether } from './sampling.js';
import { statisticsOf } from './statistics.js';

/** Yields each scenario's outcome as it ends. Contenders get new processes for each section. */
export async function* runSuite(scenarios: readonly Scenario[], lab: Lab, plan: Plan): AsyncGenerator<Outcome> {
  let previous: Scenario | undefined;
  for (const scenario of [...scenarios.filter(({ last }) => !last), ...scenarios.filter(({ last }) => last)]) {
    const { id, section } = scenario;
    if (section !== previous?.section || scenario.isolated || previous.isolated) await lab.stopAgents();
    previous = scenario;
    const start = performance.now();
    const measured = await measure(scenario, lab, plan).catch(async (error: Error) => {
      // A process may be stuck or a server dead, and the next scenario must inherit neither.
      await lab.close();
      return { rows: [], error: error.message };
    });
    await lab.endScenario();
    const seconds = (performance.now() - start) / 1000;
    if (measured) yield { id, section, date: new Date().toISOString(), seconds, ...measured };
  }
}

async function measure(scenario: Scenario, lab: Lab, plan: Plan): Promise<Pick<Outcome, 'rows' | 'note'> | undefined> {
  const { size, rounds, metrics } = scenario;
  const { entries, note } = await scenario.prepare(lab);
  const chosen = entries.filter(({ name }) => lab.runs(name));
  if (chosen.length === 0) return undefined;
  const sessions = await Promise.all(chosen.map((entry) => open(entry, scenario, lab)));
  const series =
    rounds === 'together'
      ? await sampleTogether(sessions, size as number)
      : await sampleInTurn(sessions, { size, rounds: plan.rounds(rounds) }, plan);
  await Promise.all(sessions.map((session) => session.close()));
  const rows = metrics.map((metric) => rowOf(metric, entries[0] as Entry, series));
  return { note, rows: rows.filter(({ figures }) => figures.length > 0) };
}

async function open({ name, job, around }: Entry, { id, long }: Scenario, lab: Lab): Promise<Subject & Session> {
  const agent = lab.agent(name, id);
  const { sample, close } = await agent.open(job, long ? PATIENCE_MS.long : PATIENCE_MS.usual);
  return { name, cold: agent.cold, close, sample: around ? (size) => around(() => sample(size)) : sample };
}

function rowOf({ reading, without = [], ...metric }: Metric, subject: Entry, series: readonly Series[]): Row {
  const figures = series
    .filter(({ subject: { name } }) => !without.includes(name))
    .map(({ subject: { name }, size, samples }): Figure => {
      const values = samples.map(({ readings }) => readings[reading] as number);
      const { p50, mad } = statisticsOf(values);
      return { name, median: p50, spread: p50 === 0 ? 0 : mad / p50, size, values };
    });
  return { ...metric, subject: subject.name, figures };
}

import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '@keelq/testkit';
import { Command, InvalidArgumentError } from 'commander';
import { check } from './checker.js';
import { type Evidence, type FeatureEvidence, type OutcomeEvidence, readJournals, type Violation } from './evidence.js';
import { checkFeatures } from './feature-checker.js';
import { checkOutcomes } from './outcome-checker.js';
import { Schedule } from './schedule.js';
import { countPending, readLeftovers, readServer } from './server-state.js';
import { Stage } from './stage.js';

/** After the last fault: how long the backlog may stay the same size before the run is judged as it stands. */
const STALL_MS = 45_000;

interface Options {
  count: number;
  duration: number;
  seed: number;
  receipts: boolean;
}

function wholeNumber(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text.trim())) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 1 to 999999999.');
}

function readOptions(): Options {
  return new Command('chaos')
    .description('Pushes commands through producers and workers under faults, then checks what became of each')
    .option('--count <n>', 'dispatches that must resolve', wholeNumber, 1_000_000)
    .option('--duration <seconds>', 'the time over which the dispatches are spread', wholeNumber, 240)
    .option('--seed <n>', 'chooses the commands and the order of the faults', wholeNumber, 1)
    .option('--no-receipts', 'erase the receipts whenever a reply is cut, which must fail the check')
    .parse()
    .opts<Options>();
}

async function untilNoneLeft(count: () => Promise<number>): Promise<void> {
  let [fewest, shrankAt] = [Number.POSITIVE_INFINITY, 0];
  do {
    await sleep(100);
    const left = await count();
    if (left < fewest) [fewest, shrankAt] = [left, performance.now()];
  } while (fewest > 0 && performance.now() - shrankAt < STALL_MS);
}

async function drain(stage: Stage): Promise<void> {
  const { redis, producers, workers, outbox } = stage;
  await until(() => producers.every(({ child }) => !child.running), {
    timeoutMs: 600_000,
    what: 'the producers to end',
  });
  for (const { name, child } of producers) {
    if ((await child.exited).code !== 0) throw new Error(`${name} crashed:\n${child.stderr}`);
  }
  await outbox.drain();
  await untilNoneLeft(() => countPending(redis));
  // A follower has keys of its own, which must go when it leaves.
  await stage.endFollowers();
  await untilNoneLeft(async () => (await readLeftovers(redis)).length);
  for (const { name, child } of workers) if (!child.running) throw new Error(`${name} crashed:\n${child.stderr}`);
}

function countBy<Item>(items: readonly Item[], label: (item: Item) => string): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const item of items) counts[label(item)] = (counts[label(item)] ?? 0) + 1;
  return counts;
}

function summarize({ dispatches, runs, failed }: Evidence): Record<string, number> {
  const lists = [...runs.values()];
  const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
  const longestMs = dispatches.reduce((most, { calledAt, answeredAt }) => Math.max(most, answeredAt - calledAt), 0);
  return {
    ...countBy(dispatches, ({ outcome }) => `dispatches ${outcome}`),
    ...countBy(
      dispatches.filter(({ transaction }) => transaction),
      ({ transaction }) => `of those, ${transaction}`,
    ),
    'with an ordering key': dispatches.filter(({ orderingKey }) => orderingKey !== undefined).length,
    'slowest dispatch, ms': Math.round(longestMs),
    runs: sum(lists.map(({ length }) => length)),
    'second runs': sum(lists.map((list) => list.length - new Set(list.map(({ attempt }) => attempt)).size)),
    'in the failed hash': failed.size,
    'of those, by crashes': [...failed.values()].filter((value) => value.includes('KEELQ_CRASHED')).length,
  };
}

function summarizeFeatures({ plans, featureRuns }: FeatureEvidence): Record<string, number> {
  return {
    ...countBy(plans, ({ kind }) => `features asked: ${kind}`),
    ...countBy([...featureRuns.keys()], (tag) => `features run: ${tag.split(' ', 1)[0]}`),
  };
}

function summarizeOutcomes({ hooked, heard }: OutcomeEvidence): Record<string, number> {
  return {
    'commands whose onFailed ran': hooked.size,
    ...countBy(heard, ({ type }) => `events heard: ${type}`),
    'events told as missed': heard.reduce((sum, event) => sum + (event.type === 'missed' ? event.count : 0), 0),
  };
}

function printViolations(
  violations: readonly Violation[],
  { dispatches, runs, featureRuns }: Evidence & FeatureEvidence,
): void {
  const counts = countBy(violations, ({ rule }) => rule);
  console.table(counts);
  for (const broken of Object.keys(counts)) {
    const { rule, subject } = violations.find(({ rule }) => rule === broken) as Violation;
    console.log(
      `The first "${rule}": ${subject}`,
      dispatches.find(({ tag }) => tag === subject),
      runs.get(subject) ?? featureRuns.get(subject),
    );
  }
}

const { count, duration, seed, receipts } = readOptions();
const folder = await mkdtemp(join(tmpdir(), 'keelq-chaos-'));
console.log(`${count} commands over ${duration} s, seed ${seed}${receipts ? '' : ', receipts disabled'}`);

const stage = await Stage.open(folder, { count, durationMs: duration * 1000, seed });
const schedule = new Schedule(stage, seed, receipts);
// The faults go on for as long as a slow machine needs, within reason.
await schedule.run(5 * duration * 1000);
await drain(stage);
const held = await readServer(stage.redis);
await stage.close();

const evidence = { ...(await readJournals(folder)), ...held, absences: stage.absences };
const violations = [...check(evidence), ...checkFeatures(evidence), ...checkOutcomes(evidence)];
console.table(schedule.counts);
console.table({ ...summarize(evidence), ...summarizeFeatures(evidence), ...summarizeOutcomes(evidence) });
if (violations.length === 0) {
  await rm(folder, { recursive: true });
  console.log('Passed: nothing was lost, repeated without cause, early or out of order');
} else {
  await writeFile(join(folder, 'findings.json'), JSON.stringify({ absences: stage.absences, violations }));
  printViolations(violations, evidence);
  console.log(`Failed with ${violations.length} violations. The journals are in ${folder}`);
  process.exitCode = 1;
}

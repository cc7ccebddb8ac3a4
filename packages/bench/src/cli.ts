#!/usr/bin/env node
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command, InvalidArgumentError, Option } from 'commander';
import { checkOutputs, earlierOutcomes, type Outputs, readResults, writeOutputs } from './report/files.js';
import type { Methods } from './report/markdown.js';
import { type Results, withOutcome } from './report/results.js';
import { closingText, outcomeText } from './report/terminal.js';
import { describeEnvironment } from './run/environment.js';
import { Lab } from './run/lab.js';
import { type Mode, planOf } from './run/plan.js';
import { runSuite } from './run/suite.js';
import { allScenarios, select } from './scenarios/index.js';

interface Flags extends Mode, Outputs {
  readonly list?: boolean;
  readonly save?: boolean;
  readonly only?: string;
  readonly report?: string;
  readonly cpuProf?: string;
}

const inCheckout = (path: string): string => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

/** Where `--save` writes. */
const PUBLISHED: Outputs = {
  json: inCheckout('packages/bench/results.json'),
  markdown: inCheckout('docs/performance.md'),
  chart: inCheckout('docs/throughput.svg'),
};

function parseScale(text: string): number {
  const scale = Number(text);
  if (scale > 0 && scale <= 10) return scale;
  throw new InvalidArgumentError('It must be above 0 and at most 10.');
}

function list(patterns: readonly string[], flags: Flags): void {
  let section = '';
  for (const scenario of select(allScenarios(planOf(flags)), patterns)) {
    if (scenario.section !== section) console.log(scenario.section);
    section = scenario.section;
    console.log(`  ${scenario.id.padEnd(26)}${scenario.metrics.map(({ title }) => title).join('; ')}`);
  }
}

function methodsOf(mode: Mode): Methods {
  return new Map(allScenarios(planOf(mode)).map(({ id, method }) => [id, method]));
}

async function replay(file: string, patterns: readonly string[], outputs: Outputs): Promise<void> {
  const results = await readResults(file);
  const shown = { ...results, outcomes: select(results.outcomes, patterns) };
  for (const outcome of shown.outcomes) console.log(outcomeText(outcome));
  console.log(closingText(shown));
  await writeOutputs({ ...outputs, json: undefined }, results, methodsOf(results.mode));
}

async function measure(patterns: readonly string[], flags: Flags, outputs: Outputs): Promise<void> {
  const { quick, scale, only, cpuProf } = flags;
  const plan = planOf(flags);
  const all = allScenarios(plan);
  const chosen = select(all, patterns);
  const order = all.map(({ id }) => id);
  const lab = new Lab({ only, profileFolder: cpuProf && resolve(cpuProf) });
  try {
    const environment = await describeEnvironment(lab);
    const thisRun: Results = { format: 2, mode: { quick, scale, only }, environment, outcomes: [] };
    let saved = { ...thisRun, outcomes: outputs.json ? await earlierOutcomes(outputs.json, thisRun) : [] };
    for await (const outcome of runSuite(chosen, lab, plan)) {
      console.log(outcomeText(outcome));
      if (outcome.error !== undefined) process.exitCode = 1;
      thisRun.outcomes.push(outcome);
      saved = withOutcome(saved, outcome, order);
      // An interrupted run keeps what it has measured.
      await writeOutputs(outputs, saved, methodsOf(flags));
    }
    if (thisRun.outcomes.length === 0) throw new Error(`No chosen scenario has a contender named "${only}"`);
    console.log(closingText(thisRun));
  } finally {
    await lab.close();
  }
}

async function main(patterns: readonly string[], flags: Flags): Promise<void> {
  if (flags.list) return list(patterns, flags);
  const outputs = flags.save ? PUBLISHED : flags;
  await checkOutputs(outputs);
  await (flags.report ? replay(flags.report, patterns, outputs) : measure(patterns, flags, outputs));
}

const program = new Command('keelq-bench')
  .description('Benchmarks keelq beside its peers, on servers that it starts itself.')
  .argument(
    '[pattern...]',
    "scenarios to run: a whole id, a part of several, or a part of a section's title (default: all)",
  )
  .option('--list', 'print the scenarios and run nothing')
  .option('--quick', 'fewer and shorter samples, and big fixtures at a tenth', false)
  .option('--scale <factor>', 'multiply every size and sample time', parseScale, 1)
  .option('--only <contender>', 'run only the contenders whose name holds this')
  .option('--json <file>', 'keep the results in a file, in which each scenario replaces its earlier self')
  .option('--markdown <file>', 'write the tables into the marked region of a page, or to a new file')
  .option('--chart <file>', 'write the chart as SVG')
  .addOption(
    new Option('--save', "update the checkout's results, page and chart after each scenario").conflicts([
      'quick',
      'scale',
      'only',
      'cpuProf',
      'json',
      'markdown',
      'chart',
    ]),
  )
  .option('--cpu-prof <folder>', "write a CPU profile of each contender's process")
  .addOption(
    new Option('--report <file>', 'render earlier results and run nothing').conflicts([
      'quick',
      'scale',
      'only',
      'json',
      'cpuProf',
      'list',
    ]),
  )
  .addHelpText('after', '\nExample:\n  npm run bench -- steady drain/c10 --only keelq')
  .action(main);

await program.parseAsync().catch((error: Error) => program.error(`error: ${error.message}`));

import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { chartOf } from './chart.js';
import { aroundRegion, type Methods, withTables } from './markdown.js';
import { RESULTS, type Results } from './results.js';
import { commandText } from './text.js';

export interface Outputs {
  readonly json?: string;
  readonly markdown?: string;
  readonly chart?: string;
}

export async function readResults(file: string): Promise<Results> {
  const text = await readFile(file, 'utf8');
  try {
    return RESULTS.parse(JSON.parse(text.trim()));
  } catch (cause) {
    throw new Error(`${file} does not hold results written by --json`, { cause });
  }
}

/** The outcomes that a run leaves in place until it has replaced them. They must have been measured alike. */
export async function earlierOutcomes(file: string, run: Results): Promise<Results['outcomes']> {
  if (!existsSync(file)) return [];
  const earlier = await readResults(file);
  const advice = 'Use another file, or delete this one';
  if (commandText(earlier) !== commandText(run))
    throw new Error(`${file} is from "${commandText(earlier)}". ${advice}`);
  if (!isDeepStrictEqual(earlier.environment, run.environment)) {
    throw new Error(`${file} is from another machine or other versions. ${advice}`);
  }
  return earlier.outcomes;
}

async function readPage(file: string): Promise<string> {
  return existsSync(file) ? readFile(file, 'utf8') : '';
}

/** A run can be interrupted at any moment, so a file is replaced whole or not at all. */
async function save(file: string, text: string): Promise<void> {
  await mkdir(dirname(file), { recursive: true });
  await writeFile(`${file}.new`, text);
  await rename(`${file}.new`, file);
}

/** Refuses a page without a region now, and not after the run. */
export async function checkOutputs({ markdown }: Outputs): Promise<void> {
  if (markdown) aroundRegion(await readPage(markdown));
}

export async function writeOutputs(
  { json, markdown, chart }: Outputs,
  results: Results,
  methods: Methods,
): Promise<void> {
  if (json) await save(json, `${JSON.stringify(results, null, 2)}\n`);
  if (markdown) await save(markdown, withTables(await readPage(markdown), results, methods));
  const svg = chart && chartOf(results);
  if (chart && svg) await save(chart, svg);
}

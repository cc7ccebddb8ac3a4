// The page gives figures and how they were taken. Targets are for those who tune, and stay in the terminal.
import { markdownTable } from 'markdown-table';
import { compare } from './judge.js';
import { NO_PREFETCH, type Outcome, type Results, type Row } from './results.js';
import { commandText, comparisonText, figureText, ratioText, titleText, versionsText } from './text.js';

/** What each scenario times, by its id. */
export type Methods = ReadonlyMap<string, string>;

interface Line {
  readonly row: Row;
  readonly outcome: Outcome;
}

const START = '<!-- results:start -->';
const END = '<!-- results:end -->';

function ratiosText(row: Row): string {
  const unprefetched = compare(row, { of: NO_PREFETCH, against: row.against });
  return `${comparisonText(row)}${unprefetched ? `; ${ratioText(unprefetched.ratio)} without prefetch` : ''}`;
}

function tableOf(lines: readonly Line[]): string {
  const found = [...new Set(lines.flatMap(({ row }) => row.figures.map(({ name }) => name)))];
  const isOurs = (name: string): boolean => name === lines[0]?.row.subject || name === NO_PREFETCH;
  const names = [...found.filter(isOurs), ...found.filter((name) => !isOurs(name))];
  const cells = lines.map(({ row, outcome }) => [
    titleText(row, outcome),
    ...names.map((name) => row.figures.filter((one) => one.name === name).map((one) => figureText(one, row))[0]),
    ratiosText(row),
  ]);
  const align = ['l', ...names.map(() => 'r'), 'l'];
  return markdownTable([['', ...names, 'Ratio'], ...cells], { align, alignDelimiters: false });
}

/** One item for each method, which starts with the scenarios that use it and so says how to run them. */
function methodsText(outcomes: readonly Outcome[], methods: Methods): string {
  const ids = outcomes.map(({ id }) => id).filter((id) => methods.has(id));
  const items = [...new Set(ids.map((id) => methods.get(id)))].map((method) => {
    const users = ids.filter((id) => methods.get(id) === method).map((id) => `\`${id}\``);
    return `- ${users.join(', ')}: ${method}`;
  });
  return items.join('\n');
}

function sectionsOf(outcomes: readonly Outcome[], methods: Methods): string[] {
  const lines = outcomes.flatMap((outcome) => outcome.rows.map((row) => ({ row, outcome })));
  const sectionOf = ({ row, outcome }: Line): string => row.section ?? outcome.section;
  return [...new Set(lines.map(sectionOf))].flatMap((name) => {
    const table = tableOf(lines.filter((line) => sectionOf(line) === name));
    const own = outcomes.filter(({ section, rows }) => section === name && rows.length > 0);
    const borrowed = lines.some((line) => sectionOf(line) === name && line.outcome.section !== name);
    const notes = [
      methodsText(own, methods),
      borrowed ? '- The other rows come from the same runs as the table above.' : '',
    ];
    return [`## ${name}`, table, notes.filter(Boolean).join('\n')];
  });
}

function factsOf(results: Results): string {
  const { outcomes, environment } = results;
  const days = [...new Set(outcomes.map(({ date }) => date.slice(0, 10)))].sort();
  const broken = outcomes.filter(({ error }) => error !== undefined).map(({ id }) => `\`${id}\``);
  return [
    `- Command: \`${commandText(results)}\`, on ${days.join(' and ')}.`,
    `- Machine: ${environment.machine}.`,
    `- Versions: ${versionsText(results)}.`,
    ...(broken.length > 0 ? [`- No figures, because the scenario did not finish: ${broken.join(', ')}.`] : []),
  ].join('\n');
}

/** What comes before and after the marked region of a page. An empty page is all region. */
export function aroundRegion(page: string): [before: string, after: string] {
  if (page.trim() === '') return [START, `${END}\n`];
  const start = page.indexOf(START);
  const end = page.indexOf(END, start);
  if (start < 0 || end < 0) throw new Error(`The Markdown file has no region from ${START} to ${END}`);
  return [page.slice(0, start + START.length), page.slice(end)];
}

export function withTables(page: string, results: Results, methods: Methods): string {
  const [before, after] = aroundRegion(page);
  return [before, ...sectionsOf(results.outcomes, methods), '## Machine and versions', factsOf(results), after].join(
    '\n\n',
  );
}

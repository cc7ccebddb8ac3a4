import { styleText } from 'node:util';
import Table from 'cli-table3';
import { NO_PREFETCH, type Outcome, type Results } from './results.js';
import { comparisonText, figureText, tallyText, targetsText, titleText, versionsText } from './text.js';

const BORDERS = ['top', 'bottom'].flatMap((edge) => [edge, `${edge}-mid`, `${edge}-left`, `${edge}-right`]);
const INNER = ['left', 'left-mid', 'mid', 'mid-mid', 'right', 'right-mid', 'middle'];
const NO_LINES = Object.fromEntries([...BORDERS, ...INNER].map((name) => [name, '']));

const alarming = (text: string): string => styleText('red', text, { stream: process.stdout });

/** One scenario, in columns of a fixed width so that it can be printed as soon as it ends. */
export function outcomeText(outcome: Outcome): string {
  const { id, rows, error, seconds } = outcome;
  if (error !== undefined) return `${id}\n  ${alarming('did not finish')}: ${error}\n`;
  const blocks = rows.map((row) => {
    const table = new Table({
      chars: NO_LINES,
      colWidths: [30, 26],
      style: { head: [], border: [], 'padding-left': 4 },
    });
    for (const figure of row.figures) {
      const targets = targetsText(row, figure.name, outcome, alarming);
      const ratio = figure.name === row.subject || figure.name === NO_PREFETCH ? comparisonText(row, figure.name) : '';
      const last = [ratio, targets && `target ${targets}`].filter(Boolean).join(', ');
      table.push([figure.name, { content: figureText(figure, row), hAlign: 'right' }, last]);
    }
    return `  ${titleText(row, outcome)}\n${table.toString().replace(/ +$/gm, '')}\n`;
  });
  return `${id} [${seconds.toFixed(1)} s]\n${blocks.join('')}`;
}

export function closingText(results: Results): string {
  return `${results.environment.machine}\n${versionsText(results)}\n${tallyText(results)}`;
}

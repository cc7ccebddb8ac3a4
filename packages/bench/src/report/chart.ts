import { htmlEscape } from 'escape-goat';
import { type Figure, NO_PREFETCH, type Results, type Row } from './results.js';
import { amountText } from './text.js';

const WIDTH = 880;
const MARGIN = 24;
const HEADER = 76;
const FOOTER = 30;
const PANEL = { width: 396, height: 150, gap: 40 };
const BAR = { left: 142, longest: 150, height: 15, step: 22, top: 16 };

// The chart has its own background: an image follows the system's colour scheme, which may not be its page's.
const STYLE = `
text { font: 13px system-ui, -apple-system, 'Segoe UI', Helvetica, Arial, sans-serif; fill: #1f2328 }
.card { fill: #fff; stroke: #d1d9e0 } .heading { font-size: 18px } .strong { font-weight: 600 }
.faint { fill: #59636e } .small { font-size: 11px } .ours { fill: #0969da } .peer { fill: #afb8c1 }
@media (prefers-color-scheme: dark) {
  text { fill: #f0f6fc } .card { fill: #0d1117; stroke: #3d444d }
  .faint { fill: #9198a1 } .ours { fill: #4493f8 } .peer { fill: #59636e }
}`;

function label(x: number, y: number, classes: string, text: string, anchor = 'start'): string {
  return `<text x="${x}" y="${y}" class="${classes}" text-anchor="${anchor}">${htmlEscape(text)}</text>`;
}

function bar(row: Row, { name, median }: Figure, index: number): string {
  const length = Math.max(2, Math.round((BAR.longest * median) / Math.max(...row.figures.map((one) => one.median))));
  const top = BAR.top + index * BAR.step;
  const [fill, ink] = name === row.subject || name === NO_PREFETCH ? ['ours', 'strong'] : ['peer', 'faint'];
  return [
    label(0, top + 12, ink, name),
    `<rect x="${BAR.left}" y="${top}" width="${length}" height="${BAR.height}" rx="3" class="${fill}"/>`,
    label(BAR.left + length + 7, top + 12, ink, amountText(median, row.unit)),
  ].join('');
}

function panel(row: Row, index: number): string {
  const x = MARGIN + (index % 2) * (PANEL.width + PANEL.gap);
  const y = HEADER + 16 + Math.floor(index / 2) * PANEL.height;
  const parts = [
    label(0, 4, 'strong', row.title),
    label(PANEL.width, 4, 'faint small', row.unit === '/s' ? 'more is better' : 'less is better', 'end'),
    ...row.figures.map((figure, place) => bar(row, figure, place)),
  ];
  return `<g transform="translate(${x} ${y})">${parts.join('')}</g>`;
}

/** The headline figures as bars, each row on a scale of its own. Undefined if the results have none of them. */
export function chartOf({ outcomes, environment }: Results): string | undefined {
  const rows = outcomes.flatMap((outcome) => outcome.rows).filter(({ charted }) => charted);
  if (rows.length === 0) return undefined;
  const height = HEADER + Math.ceil(rows.length / 2) * PANEL.height + FOOTER;
  const heading = 'keelq beside its peers';
  return `${[
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">`,
    `<title>${heading}</title>`,
    `<style>${STYLE}\n</style>`,
    `<rect x="0.5" y="0.5" width="${WIDTH - 1}" height="${height - 1}" rx="8" class="card"/>`,
    label(MARGIN, 36, 'heading strong', heading),
    label(
      MARGIN,
      56,
      'faint',
      'Medians. The steady load has real handlers, which wait 5 to 35 ms. In the no-op drain they do nothing.',
    ),
    ...rows.map(panel),
    label(
      MARGIN,
      height - 16,
      'faint small',
      `${environment.server}, Node ${environment.node}, ${environment.machine}`,
    ),
    '</svg>',
  ].join('\n')}\n`;
}

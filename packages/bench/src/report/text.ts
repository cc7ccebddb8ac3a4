import { compare, judge, type Verdict } from './judge.js';
import type { Figure, Outcome, Results, Row, Target } from './results.js';

const THREE_DIGITS = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
const RATIO = new Intl.NumberFormat('en', { maximumSignificantDigits: 3, roundingMode: 'floor' });

export function amountText(value: number, unit: Row['unit']): string {
  if (unit === 'connections') return THREE_DIGITS.format(value);
  return `${THREE_DIGITS.format(value)}${unit.startsWith('/') ? '' : ' '}${unit}`;
}

/** Rounded down, so that a miss never reads as its target. */
export function ratioText(ratio: number): string {
  return `${RATIO.format(ratio)}x`;
}

export function figureText({ median, spread, values }: Figure, { unit }: Row): string {
  return `${amountText(median, unit)}${values.length > 1 ? ` ±${Math.round(spread * 100)}%` : ''}`;
}

export function titleText({ title }: Row, { note }: Outcome): string {
  return note ? `${title} (${note})` : title;
}

export function comparisonText(row: Row, of = row.subject): string {
  const best = compare(row, { against: row.against, of });
  return best ? `${ratioText(best.ratio)} ${best.rival.name}` : '';
}

function targetText(row: Row, target: Target): string {
  if ('under' in target) return `under ${amountText(target.under, row.unit)}`;
  if ('atMost' in target) return `at most ${amountText(target.atMost, row.unit)}`;
  if ('sameAs' in target) return `as in "${target.sameAs}"`;
  return `${ratioText(target.ratio)}${target.against ? ` ${target.against}` : ''}`;
}

/** Each of a contender's targets with its verdict, and the ratio reached if that is not the one that the row shows. */
export function targetsText(row: Row, of: string, { rows }: Outcome, stress: (miss: string) => string): string {
  const targets = row.targets.filter((target) => (('of' in target && target.of) || row.subject) === of);
  const shown = compare(row, { against: row.against, of })?.rival;
  const texts = targets.map((target) => {
    const verdict = judge(row, target, rows);
    if (!verdict) return targetText(row, target);
    const own = 'ratio' in target ? compare(row, target) : undefined;
    const reached = own && own.rival !== shown ? ` (${ratioText(own.ratio)})` : '';
    return `${targetText(row, target)}: ${verdict === 'missed' ? stress(verdict) : verdict}${reached}`;
  });
  return texts.join('; ');
}

export function tallyText({ outcomes }: Results): string {
  const verdictsOf = ({ rows }: Outcome): (Verdict | undefined)[] =>
    rows.flatMap((row) => row.targets.map((target) => judge(row, target, rows)));
  const total = (wanted: Verdict): number => outcomes.flatMap(verdictsOf).filter((one) => one === wanted).length;
  const list = (label: string, some: readonly Outcome[]): string[] =>
    some.length > 0 ? [`${label}: ${some.map(({ id }) => id).join(' ')}`] : [];
  const missed = outcomes.filter((outcome) => verdictsOf(outcome).includes('missed'));
  const broken = outcomes.filter(({ error }) => error !== undefined);
  const tally = `Targets: ${total('met')} met, ${total('level')} level, ${total('missed')} missed.`;
  return [tally, ...list('Missed in', missed), ...list('Did not finish', broken)].join('\n');
}

export function commandText({ mode: { quick, scale, only } }: Results): string {
  const flags = [quick && '--quick', scale !== 1 && `--scale ${scale}`, only && `--only ${only}`].filter(Boolean);
  return ['npm run bench', ...(flags.length > 0 ? ['--', ...flags] : [])].join(' ');
}

export function versionsText({ environment: { server, node, packages } }: Results): string {
  return [server, `Node ${node}`, ...Object.entries(packages).map((entry) => entry.join(' '))].join(', ');
}

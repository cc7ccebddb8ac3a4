// Judges the features that ran beside the main load, from the journals and the server's keys. It uses nothing of keelq.
import { type FeatureEvidence, type Plan, QUOTES_KEPT, type Run, TICK_MS, type Violation } from './evidence.js';
import { hasUnexcusedRepeat, mostAtOnce, wentAway } from './excuses.js';

/** Ticks are missed only while the server is down, or while a worker that has gone away holds the schedule. */
const LONGEST_TICK_GAP_MS = 25_000;

/** These runs are written down on every start of a handler, and so may repeat. */
const REPLAYED = ['node', 'recorded', 'root'];

type Finding = [rule: string, isBroken: boolean];

export function checkFeatures(evidence: FeatureEvidence): Violation[] {
  const { plans, featureRuns, leftovers, quotesKept } = evidence;
  const broken = (subject: string, findings: Finding[]): Violation[] =>
    findings.filter(([, isBroken]) => isBroken).map(([rule]) => ({ rule, subject }));
  return [
    ...[...featureRuns].flatMap(([tag, runs]) => broken(tag, judgeRuns(tag, runs, evidence))),
    ...plans.flatMap((plan) => broken(JSON.stringify(plan), judgePlan(plan, evidence))),
    ...leftovers.map((key) => ({ rule: 'left on the server', subject: key })),
    ...broken(`${quotesKept} quotes`, [['wrong number kept', !isRightNumberKept(evidence)]]),
  ];
}

function judgeRuns(tag: string, runs: readonly Run[], { featureRuns, absences }: FeatureEvidence): Finding[] {
  const [kind = ''] = tag.split(' ', 1);
  const recordedAt = featureRuns.get(tag.replace(/^step/, 'recorded'))?.[0]?.startedAt ?? Number.POSITIVE_INFINITY;
  // A worker that has lost its lease, and does not know yet, has not seen what others have recorded since.
  const ranAgain = (run: Run): boolean => run.startedAt > recordedAt && !wentAway(run, run.startedAt, absences);
  return [
    ['repeated', !REPLAYED.includes(kind) && hasUnexcusedRepeat(runs, absences)],
    ['ran although removed', kind === 'doomed'],
    ['recorded step ran again', kind === 'step' && runs.some(ranAgain)],
    ['child dispatched twice', kind === 'node' && new Set(runs.map(({ id }) => id)).size > 1],
  ];
}

function judgePlan(plan: Plan, evidence: FeatureEvidence): Finding[] {
  switch (plan.kind) {
    case 'result':
      return [['wrong result', ![`result of ${plan.tag}`, 'KEELQ_DISPATCH_FAILED'].includes(plan.answer)]];
    case 'burst':
      return judgeBurst(plan, evidence);
    case 'retried':
      return [['retried but lost', !plan.tags.every((tag) => ranToItsEnd(tag, evidence))]];
    case 'tree':
      return judgeTree(plan, evidence);
    case 'schedule':
      return judgeSchedule(plan, evidence);
    case 'removed':
      return [];
  }
}

function ranToItsEnd(tag: string, { featureRuns }: FeatureEvidence): boolean {
  return featureRuns.get(tag)?.some(({ endedAt }) => endedAt !== undefined) ?? false;
}

function judgeBurst({ sent }: Plan & { kind: 'burst' }, evidence: FeatureEvidence): Finding[] {
  const { featureRuns, absences } = evidence;
  const runsOf = ({ tag }: { tag: string }): readonly Run[] => featureRuns.get(tag) ?? [];
  const replaced = sent.filter((_, index) => sent[index + 1]?.replacedEarlier);
  // A command that a lost worker had started waits again, and can then be replaced.
  const stayed = (run: Run): boolean => !wentAway(run, (run.endedAt ?? run.startedAt) + 1000, absences);
  return [
    ['last of a burst lost', !ranToItsEnd(sent.at(-1)?.tag ?? '', evidence)],
    ['ran although replaced', replaced.flatMap(runsOf).some(stayed)],
    ['burst overlapped', mostAtOnce(sent.flatMap(runsOf), absences) > 1],
  ];
}

function judgeTree({ path, size, hellos, cancelled }: Plan & { kind: 'tree' }, evidence: FeatureEvidence): Finding[] {
  const ends = (evidence.featureRuns.get(`root ${path}`) ?? []).map(({ id }) => JSON.parse(id));
  if (cancelled) return [['ended although cancelled', ends.length > 0]];
  return [
    ['parent never ended', ends.length === 0],
    ['wrong results of children', ends.some((end) => end.size !== size)],
    ['wrong notifications', ends.some((end) => end.hellos < 1 || end.hellos > hellos)],
  ];
}

function judgeSchedule({ from, to }: Plan & { kind: 'schedule' }, { featureRuns }: FeatureEvidence): Finding[] {
  const ticks = [...featureRuns.keys()].filter((tag) => tag.startsWith('tick ')).map((tag) => Number(tag.slice(5)));
  const times = [from, ...ticks, to].sort((a, b) => a - b);
  return [
    ['tick off its time', ticks.some((time) => time % TICK_MS !== 0)],
    ['schedule stopped', times.some((time, index) => time - (times[index - 1] ?? time) > LONGEST_TICK_GAP_MS)],
  ];
}

/** The quotes are the results with even numbers. */
function isRightNumberKept({ featureRuns, quotesKept }: FeatureEvidence): boolean {
  const ran = [...featureRuns.keys()].filter((tag) => /^result \d*[02468]$/.test(tag)).length;
  return quotesKept === Math.min(ran, QUOTES_KEPT);
}

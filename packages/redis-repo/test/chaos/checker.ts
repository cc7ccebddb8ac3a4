import {
  type Dispatch,
  type Evidence,
  MAX_ATTEMPTS,
  type Run,
  TENANT_CONCURRENCY,
  type Violation,
} from './evidence.js';
import { hasUnexcusedRepeat, mostAtOnce } from './excuses.js';

/** Three silent attempts of five seconds, for the write and for an ordered one ahead of it. */
const DISPATCH_DEADLINE_MS = 40_000;
/** The server counts whole milliseconds, on another clock. */
const CLOCK_SLACK_MS = 5;

type Rule =
  | 'lost'
  | 'ran although not stored'
  | 'committed but never ran'
  | 'ran although rolled back'
  | 'repeated'
  | 'wrong id'
  | 'wrong attempts'
  | 'early'
  | 'out of order'
  | 'tenant over its limit'
  | 'hung'
  | 'never dispatched'
  | 'left pending';

/** Judges a run from the journals and the two hashes. It uses nothing of keelq. */
export function check(evidence: Evidence): Violation[] {
  const { dispatches, runs, pending } = evidence;
  const tags = new Set(dispatches.map(({ tag }) => tag));
  const breach = (rule: Rule) => (subject: string) => ({ rule, subject });
  return [
    ...dispatches.flatMap((dispatch) => brokenRules(dispatch, evidence).map((rule) => breach(rule)(dispatch.tag))),
    ...overtakers(evidence).map(breach('out of order')),
    ...tenantsOverLimit(evidence).map(breach('tenant over its limit')),
    ...[...runs.keys()].filter((tag) => !tags.has(tag)).map(breach('never dispatched')),
    ...pending.map(breach('left pending')),
  ];
}

function brokenRules(dispatch: Dispatch, evidence: Evidence): Rule[] {
  const { tag, id, outcome, calledAt, answeredAt, delayMs = 0 } = dispatch;
  const runs = evidence.runs.get(tag) ?? [];
  const failure = evidence.failed.get(id);
  const seen = runs.length > 0 || failure !== undefined;
  const broken: Rule[] = [];
  if (answeredAt - calledAt > DISPATCH_DEADLINE_MS) broken.push('hung');
  if (dispatch.transaction === 'committed' && !seen) return [...broken, 'committed but never ran'];
  if (dispatch.transaction === 'rolled back' && seen) return [...broken, 'ran although rolled back'];
  if (outcome === 'not-stored') return seen ? [...broken, 'ran although not stored'] : broken;
  if (outcome === 'unknown' && !seen) return broken;
  // Every id is new, so a dispatch can only have been a duplicate of its own first copy.
  if (outcome === 'duplicate' || hasUnexcusedRepeat(runs, evidence.absences)) broken.push('repeated');
  if (!reachedItsEnd(dispatch, runs, failure)) broken.push('lost');
  if (runs.some((run) => run.id !== id)) broken.push('wrong id');
  if (runs.some(({ attempt }) => !isDue(attempt, dispatch, runs))) broken.push('wrong attempts');
  if (runs.some(({ startedAt }) => startedAt < calledAt + delayMs - CLOCK_SLACK_MS)) broken.push('early');
  return broken;
}

function lastAttempt({ failures }: Dispatch): number {
  return Math.min(failures + 1, MAX_ATTEMPTS);
}

function finishedAt(dispatch: Dispatch, runs: readonly Run[]): number {
  const last = runs.filter(({ attempt }) => attempt === lastAttempt(dispatch));
  return Math.min(...last.map(({ endedAt }) => endedAt ?? Number.POSITIVE_INFINITY));
}

/** keelq fails a command whose worker has died under it five times. */
function wasGivenUp(runs: readonly Run[], failure: string | undefined): boolean {
  return runs.length > 0 && failure?.includes('KEELQ_CRASHED') === true;
}

function reachedItsEnd(dispatch: Dispatch, runs: readonly Run[], failure: string | undefined): boolean {
  if (wasGivenUp(runs, failure)) return true;
  const doomed = dispatch.failures >= MAX_ATTEMPTS;
  return Number.isFinite(finishedAt(dispatch, runs)) && doomed === (failure !== undefined);
}

/** An attempt after the first is due only if the one before it ran to its failure. */
function isDue(attempt: number, dispatch: Dispatch, runs: readonly Run[]): boolean {
  if (attempt > lastAttempt(dispatch)) return false;
  return attempt === 1 || runs.some((run) => run.attempt === attempt - 1 && run.endedAt !== undefined);
}

function tenantsOverLimit({ dispatches, runs, absences }: Evidence): string[] {
  const byTenant = new Map<string, Run[]>();
  for (const { tag, limitedTenant } of dispatches) {
    if (limitedTenant === undefined) continue;
    if (!byTenant.has(limitedTenant)) byTenant.set(limitedTenant, []);
    byTenant.get(limitedTenant)?.push(...(runs.get(tag) ?? []));
  }
  return [...byTenant].filter(([, own]) => mostAtOnce(own, absences) > TENANT_CONCURRENCY).map(([tenant]) => tenant);
}

/** Commands that started before the one ahead of them under their ordering key had finished. */
function overtakers({ dispatches, runs, failed }: Evidence): string[] {
  const ordered = dispatches.filter(({ orderingKey, outcome }) => orderingKey !== undefined && outcome === 'stored');
  const freeAt = new Map<string | undefined, number>();
  return ordered
    .sort((a, b) => a.position - b.position)
    .filter((dispatch) => {
      const own = runs.get(dispatch.tag) ?? [];
      const overtook = own.some(({ startedAt }) => startedAt < (freeAt.get(dispatch.orderingKey) ?? 0));
      if (!wasGivenUp(own, failed.get(dispatch.id))) freeAt.set(dispatch.orderingKey, finishedAt(dispatch, own));
      return overtook;
    })
    .map(({ tag }) => tag);
}

// Judges what `onFailed` and `bus.events` reported of the main load. It uses nothing of keelq.
import type { Dispatch, HeardOutcome, OutcomeEvidence, Violation } from './evidence.js';

export function checkOutcomes(evidence: OutcomeEvidence): Violation[] {
  return [...checkHooks(evidence), ...checkEvents(evidence)];
}

/** Every handler of the main load has the hook. The failed hash also holds commands of the features, which have none. */
function checkHooks({ dispatches, failed, hooked }: OutcomeEvidence): Violation[] {
  return dispatches
    .filter(({ id }) => failed.has(id) && !hooked.has(id))
    .map(({ tag }) => ({ rule: 'failed without its hook', subject: tag }));
}

function checkEvents(evidence: OutcomeEvidence): Violation[] {
  const violations: Violation[] = [];
  const due = new Map<string, Dispatch>();
  for (const dispatch of evidence.dispatches) {
    for (const outcome of outcomesOf(dispatch, evidence)) due.set(labelOf(outcome), dispatch);
  }

  const told = new Set<string>();
  const mayMiss = new Map<string, number>();
  for (const event of evidence.heard) {
    if (event.type === 'missed') {
      mayMiss.set(event.queue, (mayMiss.get(event.queue) ?? 0) + event.count);
      continue;
    }
    const label = labelOf(event);
    if (told.has(label)) violations.push({ rule: 'event came twice', subject: label });
    else if (!due.has(label)) violations.push({ rule: 'event against the journals', subject: label });
    told.add(label);
  }

  for (const [label, { limitedTenant }] of due) {
    if (told.has(label)) continue;
    const queue = limitedTenant === undefined ? 'default' : 'api';
    const left = mayMiss.get(queue) ?? 0;
    if (left > 0) mayMiss.set(queue, left - 1);
    else violations.push({ rule: 'event dropped in silence', subject: label });
  }
  return violations;
}

/** What storage must have recorded: a retry before each later attempt, and one ending. */
function outcomesOf({ id, tag, failures }: Dispatch, { runs, failed }: OutcomeEvidence): HeardOutcome[] {
  const own = runs.get(tag) ?? [];
  const outcomes: HeardOutcome[] = own
    .filter(({ attempt }) => attempt > 1)
    .map(({ attempt }) => ({ type: 'retrying', id, attempt: attempt - 1 }));
  if (failed.has(id)) return [...outcomes, { type: 'failed', id }];
  const success = own.find(({ attempt, endedAt }) => attempt > failures && endedAt !== undefined);
  return success ? [...outcomes, { type: 'succeeded', id, attempt: success.attempt }] : outcomes;
}

/** A command that is given up for its crashes fails outside any attempt, so a failure's attempt is not compared. */
function labelOf({ type, id, attempt }: HeardOutcome): string {
  return type === 'failed' ? `${id} failed` : `${id} ${type} in attempt ${attempt}`;
}

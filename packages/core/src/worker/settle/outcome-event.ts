import type { OutcomeEvent } from '../../bus/events.js';
import type { Verdict } from '../job.js';

/** Undefined when the verdict does not end a run. */
export function toEvent(verdict: Verdict, refused: boolean): OutcomeEvent | undefined {
  const { id, name, queue, attempt, state } = verdict.job;
  const { kind } = verdict;
  if (state.phase !== 'ended' || kind === 'report' || kind === 'journal' || kind === 'failing') return undefined;
  const { durationMs } = state;
  if (!refused && (kind === 'done' || kind === 'succeeded')) {
    return { type: 'succeeded', id, name, queue, attempt, durationMs, inline: false };
  }
  const run = { id, name, queue, attempt, durationMs, inline: false };
  if (refused) return { type: 'discarded', ...run };
  switch (verdict.kind) {
    case 'release':
      return state.handler ? { type: 'released', ...run } : { type: 'unhandled', ...run, delayMs: 0 };
    case 'suspend':
      return { type: 'suspended', ...run };
    case 'retry':
      if (!verdict.run) return { type: 'deferred', ...run, delayMs: verdict.delayMs };
      return { type: 'retrying', ...run, error: verdict.thrown, delayMs: verdict.delayMs };
    default:
      return { type: 'failed', ...run, error: verdict.thrown };
  }
}

import type { QueueStatus } from '@keelq/core';
import type { ActivityReply, DatabaseReport } from '../../src/http/wire.js';
import {
  CONDITIONS,
  type Condition,
  conditionsOf,
  failedShare,
  isLimited,
  type Minute,
} from '../../src/operations/condition.js';
import { duration, plural } from './format.js';
import { total } from './monitor.js';

export type Tone = 'good' | 'warn' | 'bad' | 'calm';

export type Minutes = ActivityReply['minutes'];

/** As long as a ready command waits before its queue counts as behind. */
const UNRELAYED_MS = 60_000;

/** `word` is for a queue's row, and `title` for the summary. */
const LOOKS: Record<Condition, { tone: Tone; word: string; title: string }> = {
  stalled: { tone: 'bad', word: 'No workers', title: 'Stalled' },
  behind: { tone: 'warn', word: 'Behind', title: 'Running behind' },
  failing: { tone: 'warn', word: 'Failing', title: 'Commands are failing' },
  unhandled: { tone: 'warn', word: 'No handler', title: 'A handler is missing' },
  paused: { tone: 'calm', word: 'Paused', title: 'Paused' },
  idle: { tone: 'calm', word: 'Idle', title: 'Idle' },
  'keeping-up': { tone: 'good', word: 'Keeping up', title: 'Keeping up' },
};

function assess(status: QueueStatus, minutes: Minutes): { condition: Condition; minute: Minute | undefined } {
  const minute = minutes.find(({ queue }) => queue === status.queue);
  return { minute, condition: conditionsOf(status, minute)[0] as Condition };
}

/** A queue's condition, in a word or two. */
export function conditionOf(status: QueueStatus, minutes: Minutes): { tone: Tone; word: string } {
  return LOOKS[assess(status, minutes).condition];
}

interface Verdict {
  readonly tone: Tone;
  readonly title: string;
  readonly detail: string;
}

/** Answers "are we keeping up?" with the worst that is true of any queue, or of a database in front of the queues. */
export function judge(
  queues: readonly QueueStatus[],
  minutes: Minutes,
  databases: readonly DatabaseReport[] = [],
): Verdict {
  const verdict = judgeQueues(queues, minutes);
  const stuck = databases.find(({ oldestMs = 0 }) => oldestMs > UNRELAYED_MS);
  if (!stuck || verdict.tone === 'bad') return verdict;
  const waiting = `The ${stuck.database} has ${plural(stuck.count ?? 0, 'command')} not yet in a queue`;
  const detail = `${waiting}, and the oldest has waited ${duration(stuck.oldestMs ?? 0)}.`;
  return { tone: 'warn', title: 'Commands are not relayed', detail };
}

function judgeQueues(queues: readonly QueueStatus[], minutes: Minutes): Verdict {
  // An idle queue beside one that is keeping up is no concern.
  const rank = (condition: Condition): number =>
    condition === 'idle' ? CONDITIONS.length : CONDITIONS.indexOf(condition);
  const [worst] = queues
    .map((status) => ({ status, ...assess(status, minutes) }))
    .sort(
      (a, b) => rank(a.condition) - rank(b.condition) || (b.status.oldestReadyMs ?? 0) - (a.status.oldestReadyMs ?? 0),
    );
  const condition = worst?.condition ?? 'idle';
  const concern = worst && explain(condition, worst.status, worst.minute);
  return { ...LOOKS[condition], detail: concern ?? describeCalm(queues, condition === 'idle') };
}

function describeCalm(queues: readonly QueueStatus[], idle: boolean): string {
  const paused = queues.reduce((sum, { pausedReady }) => sum + pausedReady, 0);
  const ready = total(queues, 'ready') - paused;
  const others = `${plural(ready, 'command')} ready, none for over a minute.`;
  if (paused > 0)
    return `Paused tenants have ${plural(paused, 'command')} ready.${ready > 0 ? ` The rest have ${others}` : ''}`;
  if (idle) return 'No command is ready, and no worker is running.';
  return ready > 0 ? others : 'No ready command is waiting.';
}

function explain(condition: Condition, status: QueueStatus, minute: Minute | undefined): string | undefined {
  const { queue, now, counts, stalled, unhandled, paused, pausedUntil = now, oldestReadyMs = 0 } = status;
  const waiting = `“${queue}” has ${plural(counts.ready, 'command')} ready`;
  switch (condition) {
    case 'stalled':
      return stalled > 0
        ? `“${queue}” has ${plural(stalled, 'command')} held by a worker that has gone silent, and no live worker.`
        : `${waiting} and no live worker.`;
    case 'behind':
      return `${waiting}, and the oldest has waited ${duration(oldestReadyMs)}.${isLimited(status) ? ' Its limits may be the cause.' : ''}`;
    case 'failing':
      return `In “${queue}”, ${Math.round(100 * failedShare(minute as Minute))}% of the last minute's attempts failed.`;
    case 'unhandled':
      return `No live worker handles “${unhandled[0]}”${unhandled.length > 1 ? ` and ${plural(unhandled.length - 1, 'other name')}` : ''}.`;
    case 'paused':
      return `${waiting}, and starts none ${paused ? 'until it is resumed' : `for ${duration(pausedUntil - now)}, as a handler asked`}.`;
    default:
      return undefined;
  }
}

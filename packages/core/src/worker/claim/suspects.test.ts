import { expect, test } from 'vitest';
import { FATAL_CRASHES, HeldSuspects, suspectRoom } from './suspects.js';

const running = (count, crashes, ranMs = 0) => Array.from({ length: count }, () => ({ crashes, ranMs }));

test.each([
  ['one suspect', { waiting: 1 }, 1],
  ['two are told apart', { waiting: 2 }, 1],
  ['half of a hundred', {}, 50],
  ['half of them already run', { waiting: 50, held: running(50, 2) }, 0],
  ['some of that half have ended', { waiting: 50, held: running(40, 2), cleared: 10 }, 10],
  ['that half has run for long', { waiting: 50, held: running(50, 2, 3000) }, 50],
  ['thousands', { waiting: 5000 }, 500],
  ['after a third crash', { crashes: 3 }, 32],
  ['beside one with three crashes', { held: running(1, 3) }, 31],
  ['after a fourth crash', { crashes: 4 }, 1],
  ['after a fourth, beside any other, however long it runs', { crashes: 4, held: running(1, 2, 60_000) }, 0],
  ['beside one with four crashes', { held: running(1, 4, 60_000) }, 0],
  ['other work goes first', { otherWorkIsReady: true, waitedMs: 2999 }, 0],
  ['but not for ever', { otherWorkIsReady: true, waitedMs: 3000 }, 50],
])('room for suspects: %s', (_, { waiting = 100, crashes = 2, waitedMs = 0, ...rest }, expected) => {
  const snapshot = { waiting: { waiting, crashes, waitedMs }, otherWorkIsReady: false, held: [], cleared: 0, ...rest };
  expect(suspectRoom(snapshot)).toBe(expected);
});

test('two queues of one worker never both take a suspect that one more crash would fail', () => {
  const suspects = new HeldSuspects();
  const waiting = { waiting: 5, crashes: FATAL_CRASHES - 1, waitedMs: 0 };
  const job = { state: { claimed: waiting, phase: 'running', startedAt: 0 } };
  const room = () => suspects.room(waiting, false, 0);
  suspects.noteAsked('mail', { count: 1, crashes: waiting.crashes });
  expect(room()).toBe(0);
  suspects.noteAsked('mail', undefined);
  suspects.noteHeld(job);
  expect(room()).toBe(0);
  suspects.noteGone(job);
  expect(room()).toBe(1);
});

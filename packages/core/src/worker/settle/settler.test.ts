import { expect, test } from 'vitest';
import { Job } from '../job.js';
import { Settler } from './settler.js';

test.each([
  ['a plain success', 'done', {}, false, false],
  ['a success that is kept', 'succeeded', {}, false, false],
  ['a success of a tenant', 'done', { tenant: 't' }, false, false],
  ['a success under an ordering key', 'done', { keyed: true }, false, true],
  ['a success that a request or a parent awaits', 'succeeded', { awaited: true }, false, true],
  ['a success under a limit', 'succeeded', {}, true, true],
  ['a retry', 'retry', {}, false, true],
])('%s, and whether it is sent at once', (_, kind, claimed, urgent, atOnce) => {
  const settler = new Settler({}, 'worker', () => {});
  const job = new Job({ queue: 'default' }, { id: 'a', name: 'job', payload: '1', attempts: 0, ...claimed });
  const now = performance.now();
  Object.assign(job.state, { phase: 'ended', startedAt: now });
  settler.add({ kind, id: 'a', job }, urgent);
  expect([settler.isDue(now), settler.isDue(now + 8)]).toEqual([atOnce, true]);
  settler.close();
});

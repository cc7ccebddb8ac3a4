import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { createMemoryRepository } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';
import { CONSTANTS } from '../../src/format/constants.js';
import { leftovers } from './leftovers.js';
import { Subject } from './subject.js';
import { snapshot } from './views.js';

let prefixes = 0;

/** Memory's clock moves in steps. On both sides, a delay of 1 ms is over before the next operation. */
async function tick(memory) {
  memory.advance(2);
  for (const end = Date.now() + 1; Date.now() < end; ) await sleep(1);
}

function noteWhatWasReached(seen, result, lists) {
  for (const [state, commands] of Object.entries(lists)) if (commands.length > 0) seen.add(state);
  for (const kind of ['refused', 'wanted', 'aborted', 'duplicates', 'replaced', 'debounced']) {
    if (result?.[kind]?.length > 0) seen.add(kind);
  }
  if (result?.claimed?.some(({ crashes }) => crashes >= 2)) seen.add('suspect');
  if (
    Object.values(lists)
      .flat()
      .some(({ id }) => id.startsWith('child-'))
  )
    seen.add('child');
}

/** Runs the operations on both sides, and throws at the first difference. `seen` collects what they led to. */
export async function compare({ server, client }, scenario, limits, operations, seen) {
  const prefix = `model${prefixes++}`;
  const startedAt = Date.now();
  const memory = createMemoryRepository({ now: () => startedAt });
  const repositories = [memory, createRedisRepository({ client, prefix })];
  const subjects = repositories.map((repository) => new Subject(repository, scenario, limits));
  const same = async (what, act) => {
    const [expected, actual] = await Promise.all(subjects.map(act));
    assert.deepEqual({ [what]: actual }, { [what]: expected });
    return expected;
  };
  // These workers never renew, so once a run has lasted long enough on Redis's clock, it is right to call them stalled.
  const view = async (subject, queue) => {
    const state = await snapshot(subject, queue);
    return Date.now() - startedAt < CONSTANTS.SILENT_MS ? state : { ...state, stalled: 0 };
  };
  try {
    await Promise.all(subjects.map((subject) => subject.open()));
    for (const { operation, ...input } of operations) {
      const result = await same(operation, (subject) => subject[operation](input));
      await tick(memory);
      await same('housekeeping', (subject) => subject.keepHouse());
      const { lists } = await same(`after ${operation}`, (subject) => view(subject, input.queue));
      noteWhatWasReached(seen, result, lists);
    }
    await same('the endings of the watches', (subject) => subject.clear());
    assert.deepEqual(await leftovers(server, prefix), {});
  } finally {
    await Promise.all(subjects.map((subject) => subject.close()));
  }
}

import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { COMMAND_STATES, createMemoryRepository } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';
import { startRedis } from '@keelq/testkit';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { leftovers } from './model/leftovers.js';
import { operationsOf, SCENARIOS } from './model/operations.js';
import { Subject } from './model/subject.js';
import { snapshot } from './model/views.js';
import { connectThreadless } from './threadless.js';

const server = await startRedis();
const client = await connectThreadless(server);
afterAll(async () => {
  client.destroy();
  await server.close();
});

/** For a longer search: MODEL_SEEDS=7,8,9 MODEL_RUNS=300 npx vitest run test/model */
const { MODEL_SEEDS = '1,2,3', MODEL_RUNS = 3 } = process.env;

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
  if (result?.detail?.parent) seen.add('child');
}

async function compare(scenario, limits, operations, seen) {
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
  try {
    await Promise.all(subjects.map((subject) => subject.open()));
    for (const { operation, ...input } of operations) {
      const result = await same(operation, (subject) => subject[operation](input));
      await tick(memory);
      await same('housekeeping', (subject) => subject.keepHouse());
      const { lists } = await same(`after ${operation}`, ({ repository }) => snapshot(repository, input.queue));
      noteWhatWasReached(seen, result, lists);
    }
    await same('the endings of the watches', (subject) => subject.clear());
    assert.deepEqual(await leftovers(server, prefix), {});
  } finally {
    await Promise.all(subjects.map((subject) => subject.close()));
  }
}

describe('any sequence of operations gives the same results in memory and on Redis, and leaves nothing behind', () => {
  const seeds = MODEL_SEEDS.split(',').map(Number);
  const timeout = seeds.length * MODEL_RUNS * 20_000;
  test.concurrent.each(Object.entries(SCENARIOS))('%s', { timeout }, async (_, scenario) => {
    const seen = new Set();
    // Several lists make a short sequence rare, and still let a failing one shrink to nothing.
    const part = fc.array(operationsOf(scenario), { maxLength: 100, size: 'max' });
    const sequences = fc.tuple(part, part, part).map((parts) => parts.flat());
    const property = fc.asyncProperty(scenario.limits, sequences, (limits, operations) =>
      compare(scenario, limits, operations, seen),
    );
    for (const seed of seeds)
      await fc.assert(property, { seed, numRuns: Number(MODEL_RUNS), unbiased: true, includeErrorInReport: true });
    const outcomes = [
      'refused',
      'wanted',
      'aborted',
      'duplicates',
      'replaced',
      'debounced',
      'suspect',
      ...(scenario.spawns ? ['child'] : []),
    ];
    expect([...seen]).toEqual(expect.arrayContaining([...COMMAND_STATES, ...outcomes]));
  });
});

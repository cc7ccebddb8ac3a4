import { COMMAND_STATES } from '@keelq/core';
import { startRedis } from '@keelq/testkit';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { compare } from './model/compare.js';
import { operationsOf, SCENARIOS } from './model/operations.js';
import { connectThreadless } from './threadless.js';

const server = await startRedis();
const client = await connectThreadless(server);
afterAll(async () => {
  client.destroy();
  await server.close();
});

/** For a longer search: MODEL_SEEDS=7,8,9 MODEL_RUNS=300 npx vitest run test/model */
const { MODEL_SEEDS = '1,2,3', MODEL_RUNS = 3 } = process.env;

describe('any sequence of operations gives the same results in memory and on Redis, and leaves nothing behind', () => {
  const seeds = MODEL_SEEDS.split(',').map(Number);
  const timeout = seeds.length * MODEL_RUNS * 30_000;
  test.concurrent.each(Object.entries(SCENARIOS))('%s', { timeout }, async (_, scenario) => {
    const seen = new Set();
    // Several lists make a short sequence rare, and still let a failing one shrink to nothing.
    const part = fc.array(operationsOf(scenario), { maxLength: 100, size: 'max' });
    const sequences = fc.tuple(part, part, part).map((parts) => parts.flat());
    const property = fc.asyncProperty(scenario.limits, sequences, (limits, operations) =>
      compare({ server, client }, scenario, limits, operations, seen),
    );
    for (const seed of seeds)
      await fc.assert(property, {
        seed,
        numRuns: Number(MODEL_RUNS),
        unbiased: true,
        // Shrinking is slow, and must stop in time for the failure to be shown.
        interruptAfterTimeLimit: timeout / seeds.length,
        markInterruptAsFailure: true,
        includeErrorInReport: true,
      });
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

// Random programs of steps, nested in sequences, in parallel and in children, must give what plain code would.
import { defineCommand, handle } from '@keelq/core';
import { createTestBus } from '@keelq/core/testing';
import { seededRandom } from '@keelq/testkit';
import { expect, test } from 'vitest';
import { range } from './setup.js';

const MAX_ATTEMPTS = 3;
const Program = defineCommand('program', { maxAttempts: MAX_ATTEMPTS, backoff: 10, keepCompleted: { count: 1000 } });

function generate(random, name = 'n', depth = 0) {
  const below = (limit) => Math.floor(random() * limit);
  const kinds =
    depth === 0 ? ['sequence', 'parallel'] : ['run', 'run', 'sleep', 'wait', 'sequence', 'parallel', 'children'];
  const kind = kinds[below(depth > 3 ? 4 : kinds.length)];
  const hasParts = ['sequence', 'parallel', 'children'].includes(kind);
  const parts = range(hasParts ? 2 + below(3) : 0).map((n) => generate(random, `${name}.${n}`, depth + 1));
  return { kind, name, parts, failures: below(MAX_ATTEMPTS + 1), ms: below(100) };
}

function expected({ kind, name, parts, failures }, runs) {
  if (kind === 'run') runs[name] = Math.min(failures + 1, MAX_ATTEMPTS);
  if (kind === 'run') return failures < MAX_ATTEMPTS ? name : `${name} failed`;
  if (kind === 'sleep') return undefined;
  return kind === 'wait' ? 'KEELQ_WAIT_TIMEOUT' : parts.map((part) => expected(part, runs));
}

async function perform({ kind, name, parts, failures, ms }, step, runs) {
  const work = () => {
    runs[name] = (runs[name] ?? 0) + 1;
    if (runs[name] <= failures) throw new Error(`${name} failed`);
    return name;
  };
  if (kind === 'run') return step.run(name, work).catch(({ message }) => message);
  if (kind === 'sleep') return step.sleep(name, ms);
  if (kind === 'wait') return step.waitFor(name, { timeoutMs: ms }).catch(({ code }) => code);
  if (kind === 'children') return step.callMany(name, parts.map(Program));
  if (kind === 'parallel') return Promise.all(parts.map((part) => perform(part, step, runs)));
  const results = [];
  for (const part of parts) results.push(await perform(part, step, runs));
  return results;
}

test.for(range(40))('program %i gives the result of plain code, and each step has all its attempts', async (seed) => {
  const program = generate(seededRandom(seed + 1));
  const [runs, expectedRuns] = [{}, {}];
  const bus = createTestBus({ handlers: [handle(Program, (node, { step }) => perform(node, step, runs))] });
  const { id } = await bus.dispatch(Program(program));
  await bus.advance(3_600_000);
  expect(await bus.status(Program, id)).toMatchObject({ state: 'succeeded', result: expected(program, expectedRuns) });
  expect(runs).toEqual(expectedRuns);
});

test.for(range(40))('program %i hears of its endings in the same order on every start', async (seed) => {
  const starts = new Map();
  const handler = handle(Program, (node, { step }) => {
    const heard = [];
    starts.set(node.name, [...(starts.get(node.name) ?? []), heard]);
    const listen =
      (kind) =>
      (name, ...rest) =>
        step[kind](name, ...rest).finally(() => heard.push(name));
    return perform(node, Object.fromEntries(Object.keys(step).map((kind) => [kind, listen(kind)])), runs);
  });
  const [bus, runs] = [createTestBus({ handlers: [handler] }), {}];
  await bus.dispatch(Program(generate(seededRandom(seed + 1))));
  await bus.advance(3_600_000);
  expect(starts.get('n').at(-1)).not.toEqual([]);
  for (const all of starts.values()) {
    for (const heard of all) expect(all.at(-1).slice(0, heard.length)).toEqual(heard);
  }
});

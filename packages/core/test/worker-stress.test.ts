import { setImmediate as nextTurn } from 'node:timers/promises';
import { defineCommand, handle } from '@keelq/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { captureWarnings, range, setUp, until } from './setup.js';

const QUEUES = ['default', 'mail'];
const definitions = QUEUES.map((queue) => defineCommand(queue, { queue, backoff: 0 }));

const scenario = fc.record({
  concurrency: fc.option(fc.integer({ min: 1, max: 6 }), { nil: undefined }),
  cap: fc.constantFrom(undefined, 1, 3),
  commands: fc.array(
    fc.record({
      queue: fc.nat(1),
      turns: fc.nat(3),
      failures: fc.nat(2),
      orderingKey: fc.constantFrom(undefined, 'a', 'b'),
      tenant: fc.constantFrom(undefined, undefined, 'x', 'y'),
      priority: fc.constantFrom(0, 0, 1),
    }),
    { maxLength: 40, size: 'max' },
  ),
  upsets: fc.array(
    fc.record({
      kind: fc.constantFrom('crash', 'restart', 'cancel', 'delete', 'pause', 'resize'),
      target: fc.nat(39),
      turns: fc.nat(4),
    }),
    { maxLength: 12, size: 'max' },
  ),
});

async function play({ concurrency, cap, commands, upsets }) {
  const run = async ({ turns, failures }, { attempt, signal }) => {
    for (const _ of range(turns)) await nextTurn();
    signal.throwIfAborted();
    if (attempt <= failures) throw new Error('Once more');
  };
  const { bus, start, repository, ofType } = setUp(definitions.map((definition) => handle(definition, run)));
  const { inspector } = repository;
  const startOne = () =>
    start({ concurrency, limits: { mail: { concurrency: cap, perTenant: cap && { concurrency: 1 } } } });
  const workers = [await startOne(), await startOne()];
  const entry = (fields, id) => ({
    command: definitions[fields.queue](fields),
    options: { id: `${id}`, orderingKey: fields.orderingKey, tenant: fields.tenant, priority: fields.priority },
  });
  await bus.dispatchMany(commands.map(entry));
  const cancelled = new Set();
  for (const { kind, target, turns } of upsets) {
    const [side, id] = [target % 2, `${target}`];
    if (kind === 'crash') await inspector.releaseWorker(workers[side].id);
    if (kind === 'restart') workers[side] = await workers[side].stop({ graceMs: 0 }).then(startOne);
    if (kind === 'resize') workers[side].setConcurrency(turns + 1, QUEUES[target % 3]);
    if (['cancel', 'delete'].includes(kind) && (await inspector.apply(kind, QUEUES[side], [id]))) cancelled.add(id);
    await inspector.setPaused(QUEUES[side], kind === 'pause');
    for (const _ of range(turns)) await nextTurn();
    await inspector.setPaused(QUEUES[side], false);
  }
  await until(async () => (await repository.getPendingCommands()).size === 0);
  await Promise.all(workers.map((worker) => worker.stop()));
  const ended = [...ofType('succeeded'), ...ofType('failed')].map(({ id }) => id);
  expect([...ended, ...cancelled].sort()).toEqual(commands.map((_, id) => `${id}`).sort());
  expect(ofType('failed').filter(({ error }) => error.code !== 'KEELQ_CRASHED')).toEqual([]);
  const lineOf = ({ queue, tenant, orderingKey }) => `${queue} ${tenant} ${orderingKey}`;
  for (const line of new Set(commands.filter(({ orderingKey }) => orderingKey).map(lineOf))) {
    const ids = ofType('succeeded')
      .map(({ id }) => Number(id))
      .filter((id) => lineOf(commands[id]) === line);
    expect(ids).toEqual(ids.toSorted((a, b) => a - b));
  }
}

test('through crashes, restarts, cancels, pauses and new caps, every command ends once and in the order of its key', async () => {
  captureWarnings();
  await fc.assert(fc.asyncProperty(scenario, play), { seed: 1, numRuns: 50, includeErrorInReport: true });
});

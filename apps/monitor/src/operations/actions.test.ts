import { createCommandBus, createMemoryRepository } from '@keelq/core';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { countGroup, runAction } from './actions.js';

const commands = fc.array(
  fc.record({
    name: fc.constantFrom('a', 'b'),
    priority: fc.nat(2),
    tenant: fc.constantFrom(undefined, 'acme'),
    delayMs: fc.constantFrom(undefined, 1e6),
    orderingKey: fc.constantFrom(undefined, 'key'),
  }),
);

async function last(steps) {
  let latest: unknown;
  for await (const step of steps) latest = step;
  return latest;
}

test('cancelling a counted group ends exactly the commands that were counted', async () => {
  const property = fc.asyncProperty(commands, commands, async (earlier, later) => {
    const repository = createMemoryRepository();
    const { inspector } = repository;
    const bus = createCommandBus({ repository });
    const add = (batch, tag) =>
      bus.dispatchMany(
        batch.map(({ name, ...rest }, n) => ({
          command: { name, payload: 1 },
          options: { ...rest, id: `${tag}${n}` },
        })),
      );
    const group = { queue: 'default', from: 'pending', name: 'a' } as const;
    await add(earlier, 'earlier');
    const counted = await last(countGroup(inspector, group));
    await vi.waitUntil(async () => (await inspector.status('default')).now > counted.countedAt, { interval: 1 });
    await add(later, 'later');
    expect(await last(runAction(inspector, { ...group, ...counted, action: 'cancel' }))).toBe(counted.count);
    const left = (batch, tag) =>
      Promise.all(batch.map(async (_, n) => Boolean(await inspector.find('default', `${tag}${n}`))));
    expect(await left(earlier, 'earlier')).toEqual(earlier.map(({ name }) => name !== 'a'));
    expect(await left(later, 'later')).not.toContain(false);
  });
  await fc.assert(property, { seed: 19, numRuns: 60 });
});

// No request of the dashboard may grow with the number of commands, tenants or schedules.
import { createCommandBus, defineCommand, defineSchedule } from '@keelq/core';
import { createDashboard } from '@keelq/monitor';
import { createRedisRepository } from '@keelq/redis-repo';
import { startRedis } from '@keelq/testkit';
import { expect, onTestFinished, test } from 'vitest';

const [COMMANDS, TENANTS, SCHEDULES] = [1_000_000, 100_000, 100_000];
const LIMIT_MS = 50;
const AT_ONCE = 10_000;
const Send = defineCommand('send');

/** Of every ten commands, five have a tenant, two are plain, two are delayed and one shares an ordering key. */
function optionsOf(n) {
  const [kind, tenth] = [n % 10, Math.floor(n / 10)];
  if (kind < 5) return { id: `id-${n}`, tenant: `tenant-${tenth % TENANTS}` };
  if (kind < 7) return undefined;
  return kind < 9 ? { delayMs: 1e8 + n } : { orderingKey: `key-${tenth % 10_000}` };
}

async function inChunks(count, make, send) {
  for (let from = 0; from < count; from += AT_ONCE)
    await send(Array.from({ length: AT_ONCE }, (_, n) => make(from + n)));
}

test('every page answers within 50 ms at full size', async () => {
  const redis = await startRedis();
  const repository = createRedisRepository({ url: redis.url });
  onTestFinished(() => repository.close().then(() => redis.close()));
  const bus = createCommandBus({ repository });
  await inChunks(
    COMMANDS,
    (n) => ({ command: Send(n), options: optionsOf(n) }),
    (entries) => bus.dispatchMany(entries),
  );
  await inChunks(
    SCHEDULES,
    (n) => defineSchedule(`digest-${n}`, Send(n), { everyMs: 86_400_000 }),
    (schedules) => Promise.all(schedules.map((schedule) => bus.schedules.upsert(schedule))),
  );
  const dashboard = createDashboard({ repository, authorize: () => true });
  const get = async (path) => {
    const response = await dashboard(new Request(`http://app.test/api/${path}`));
    expect(response.status, path).toBe(200);
    return response.json();
  };
  const [tenants, schedules, ready] = await Promise.all(['tenants', 'schedules', 'commands?state=ready'].map(get));
  expect([tenants.total, schedules.total]).toEqual([TENANTS, SCHEDULES]);

  const paths = [
    ...['queues', 'activity', 'failures', 'names', 'tenants', 'tenants?tenant=tenant-77', 'schedules'],
    ...['ready', 'delayed', 'blocked', 'ready&name=absent', 'ready&tenant=tenant-77'].map(
      (query) => `commands?state=${query}`,
    ),
    `commands?state=ready&cursor=${encodeURIComponent(ready.cursor)}`,
    `schedules?cursor=${encodeURIComponent(schedules.cursor)}`,
    ...['schedules?name=digest-77', 'command?id=id-500000', 'search?q=id-500000'],
  ];
  const medians = {};
  for (const path of paths) {
    const times = [];
    while (times.length < 9) {
      const startedAt = performance.now();
      await get(path);
      times.push(performance.now() - startedAt);
    }
    medians[path] = Number(times.sort((a, b) => a - b)[4].toFixed(1));
  }
  console.log('Median milliseconds:', medians);
  expect(Object.entries(medians).filter(([, ms]) => ms >= LIMIT_MS)).toEqual([]);
});

// Several parties on one queue: services with different handlers or limits, and an operator.
import { setTimeout as sleep } from 'node:timers/promises';
import { createCommandBus, defineCommand, handle } from '@keelq/core';
import { until } from '@keelq/testkit';
import { describe, expect } from 'vitest';
import { drained, Hold, infoOf, Note, PATIENT, quietened, test, times } from './scene.js';

const Report = defineCommand('report');
const payloadsOf = (runs) => runs.map(({ payload }) => payload);

describe.concurrent("another service's commands", () => {
  test('wait in order, at no recurring cost, for a worker that knows their name', async ({ scene }) => {
    const redis = await scene.redis();
    const bus = scene.producer(redis);
    await bus.dispatchMany(times(3000, Report));
    const idle = await scene.bystander(redis);
    await idle.ran((await bus.dispatch(Note())).id);
    await quietened(redis);

    const before = await infoOf(redis, 'rdb_changes_since_last_save');
    await sleep(3000);
    expect((await infoOf(redis, 'rdb_changes_since_last_save')) - before).toBeLessThan(10);
    const status = await scene.repository(redis).inspector.status('default');
    expect(status).toMatchObject({ unhandled: ['report'], counts: { ready: 3000, failed: 0 } });

    await bus.dispatchMany(times(100, (n) => Report(3000 + n)));
    const { runs } = await scene.bystander(redis, { handlers: [handle(Report, () => {})] });
    await drained(redis);
    expect(payloadsOf(runs)).toEqual(times(3100, Number));
    expect(runs.filter(({ attempt }) => attempt !== 1)).toEqual([]);
  });

  test('keep their order when both services are at work', async ({ scene }) => {
    const Invoice = defineCommand('invoice');
    const redis = await scene.redis();
    const bus = scene.producer(redis);
    const services = [
      await scene.bystander(redis, { handlers: [handle(Report, () => sleep(1))], concurrency: 3 }),
      await scene.bystander(redis, { handlers: [handle(Invoice, () => {})] }),
    ];
    for (const n of times(200, Number)) await Promise.all([bus.dispatch(Report(n)), bus.dispatch(Invoice(n))]);

    await drained(redis);
    for (const { runs } of services) expect(payloadsOf(runs)).toEqual(times(200, Number));
  });

  test.for([{ concurrency: 2 }, { rate: { max: 2, perMs: 20 } }])(
    'get their turn under the limit %j',
    async (limit, { scene }) => {
      const Invoice = defineCommand('invoice');
      const redis = await scene.redis();
      const limits = { default: limit };
      const busy = await scene.bystander(redis, { handlers: [handle(Report, (n) => sleep(15 + (n % 7)))], limits });
      const { ran } = await scene.bystander(redis, { handlers: [handle(Invoice, () => {})], limits });
      const bus = scene.producer(redis);
      await bus.dispatchMany(times(400, Report));
      await until(() => busy.runs.length > 10, PATIENT);

      const { at } = await ran((await bus.dispatch(Invoice(), { priority: 10 })).id);
      expect(busy.runs.filter((run) => run.at < at).length).toBeLessThan(200);
    },
  );

  test("use none of the queue's limits", async ({ scene }) => {
    const redis = await scene.redis();
    const limits = { default: { concurrency: 1, rate: { max: 5, perMs: 3_600_000 } } };
    await scene.producer(redis).dispatchMany([...times(50, Report), ...times(6, Note)]);
    const { runs } = await scene.bystander(redis, { limits });

    await until(() => runs.length >= 5, PATIENT);
    await quietened(redis);
    expect(payloadsOf(runs)).toEqual(times(5, Number));
  });
});

describe.concurrent('a queue', () => {
  test('has one set of limits, the latest declared', async ({ scene }) => {
    const redis = await scene.redis();
    const latest = { rate: { max: 20, perMs: 3_600_000 } };
    const workers = [
      await scene.bystander(redis, { limits: { default: { rate: { max: 1, perMs: 20 } } } }),
      await scene.bystander(redis, { limits: { default: latest } }),
      await scene.bystander(redis),
    ];
    const started = () => workers.flatMap(({ runs }) => runs).length;
    await scene.producer(redis).dispatchMany(times(100, Note));

    await until(() => started() >= 20, PATIENT);
    await quietened(redis);
    expect(started()).toBe(20);
    expect((await scene.repository(redis).inspector.status('default')).limits).toEqual(latest);
  });

  test('keeps the starts under a rate that is lifted for as long as they would count, and no longer', async ({
    scene,
  }) => {
    const redis = await scene.redis();
    const bus = scene.producer(redis);
    const { inspector } = scene.repository(redis);
    const { runs } = await scene.bystander(redis);
    await inspector.setLimits('default', { rate: { max: 3, perMs: 20 } });
    await bus.dispatchMany(times(3, Note));
    await drained(redis);
    await inspector.setLimits('default', undefined);
    await until(async () => (await redis.call('EXISTS', 'command:windows', 'command:timers')) === 0, PATIENT);

    const hourly = { rate: { max: 3, perMs: 3_600_000 } };
    // The shorter rate that came before must not decide how long the starts are kept.
    for (const limits of [{ rate: { max: 3, perMs: 1000 } }, hourly, hourly]) {
      await inspector.setLimits('default', limits);
      await bus.dispatch(Note());
      await drained(redis);
    }
    await inspector.setLimits('default', undefined);
    await quietened(redis);
    await inspector.setLimits('default', hourly);
    await bus.dispatch(Note());
    await quietened(redis);
    expect(runs).toHaveLength(6);
  });

  test.for([
    [-10, 1000],
    [0, 1],
    [-10, 0],
  ])(
    'puts a due command ahead of thousands that fell due before it (priorities %j)',
    async ([low, high], { scene }) => {
      const redis = await scene.redis();
      const bus = scene.producer(redis);
      await bus.dispatchMany(times(5000, Hold), { delayMs: 1, priority: low });
      const { id } = await bus.dispatch(Hold(), { delayMs: 5, priority: high });
      await sleep(20);

      const { runs } = await scene.bystander(redis, { concurrency: 1 });
      expect(await until(() => runs[0], PATIENT)).toMatchObject({ id });
    },
  );
});

describe.concurrent("an operator's", () => {
  const Step = defineCommand('step');

  /** The first command takes a while to wind down after its signal, as one that rolls back does. */
  async function runningStep(scene, options) {
    const redis = await scene.redis();
    const repository = scene.repository(redis);
    const bus = createCommandBus({ repository });
    const log = [];
    const step = handle(Step, async (name, { signal }) => {
      log.push(`start ${name}`);
      if (name === 'first') await sleep(60_000, undefined, { signal }).catch(() => sleep(300));
      log.push(`end ${name}`);
    });
    for (const _ of times(2, Number)) await scene.bystander(redis, { handlers: [step] });
    await bus.dispatch(Step('first'), { id: 'doc', ...options });
    await until(() => log.length > 0, PATIENT);
    return { inspector: repository.inspector, bus, inTurn: () => until(() => log.length === 4 && log, PATIENT) };
  }
  const IN_TURN = ['start first', 'end first', 'start next', 'end next'];

  test.for(['cancel', 'delete'])(
    '%s of a running command keeps its ordering key until it has ended',
    async (action, { scene }) => {
      const { inspector, bus, inTurn } = await runningStep(scene, { orderingKey: 'key' });
      await bus.dispatch(Step('next'), { orderingKey: 'key' });

      expect(await inspector.apply(action, 'default', ['doc'])).toBe(1);
      expect(await inTurn()).toEqual(IN_TURN);
    },
  );

  test.for(['cancel', 'delete'])(
    '%s of a running command swallows no new dispatch of its id',
    async (action, { scene }) => {
      const { inspector, bus, inTurn } = await runningStep(scene, {});
      await inspector.apply(action, 'default', ['doc']);

      expect(await bus.dispatch(Step('next'), { id: 'doc' })).toMatchObject({ duplicate: false });
      expect(await inTurn()).toEqual(IN_TURN);
    },
  );

  test.for([
    ['cancel', 'page by page'],
    ['delete', 'page by page'],
    ['cancel', 'by their ids'],
  ])('bulk action (%j) makes none of its own commands run', async ([action, how], { scene }) => {
    const redis = await scene.redis();
    const { inspector } = scene.repository(redis);
    const entry = (n) => ({ command: Note(n), options: { orderingKey: `${n % 20}`, delayMs: n < 20 ? 3_600_000 : 0 } });
    const receipts = await scene.producer(redis).dispatchMany(times(2000, entry));
    const { runs } = await scene.bystander(redis);

    const pages = how === 'by their ids' ? [receipts.map(({ id }) => id)] : inspector.select('default', 'pending');
    let changed = 0;
    for await (const ids of pages) changed += await inspector.apply(action, 'default', ids);
    expect([changed, runs, await redis.call('HLEN', 'command:pending')]).toEqual([2000, [], 0]);
  });
});

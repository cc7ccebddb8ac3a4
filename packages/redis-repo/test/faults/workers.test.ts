import { defineCommand, handle } from '@keelq/core';
import { until } from '@keelq/testkit';
import { describe, expect } from 'vitest';
import { drained, Hold, idsOf, LEASE_MS, MOST_CRASHES, Note, report, SOAK, test, times } from './scene.js';

const [Sleep, Block, Deaf, Crash, Stuck] = ['sleep', 'block', 'deaf', 'crash', 'stuck'].map((name) =>
  defineCommand(name),
);
const AwaitHangup = defineCommand('await-hangup');

describe.concurrent('workers', () => {
  test.for(['killed', 'frozen', 'cut off'])(
    'when one is %s, another runs its command within 15 s, and a late outcome is refused',
    async (fault, { scene }) => {
      const redis = await scene.redis();
      const proxy = await scene.proxy(redis);
      const first = await scene.workerProcess(proxy);
      const bus = scene.producer(redis);
      const receipts = [await bus.dispatch(Hold()), await bus.dispatch(AwaitHangup())];
      await first.saw('run', 2);
      const second = await scene.bystander(redis, { handlers: [handle(AwaitHangup, () => new Promise(() => {}))] });

      const struckAt = performance.now();
      if (fault === 'killed') await first.kill('SIGKILL');
      else if (fault === 'frozen') first.freeze();
      else proxy.refuse();
      // One handler ends by itself, so that there is an outcome to come late.
      void first.kill('SIGHUP');
      for (const { id } of receipts) {
        const { at, attempt } = await second.ran(id);
        report(`Taken over from a worker that was ${fault}`, { afterMs: Math.round(at - struckAt) });
        expect(at - struckAt).toBeLessThan(15_000);
        expect(attempt).toBe(1);
      }
      if (fault === 'killed') return;

      first.thaw();
      await proxy.heal();
      await first.saw('discarded', 2);
      expect(await first.saw('aborted')).toMatchObject({ id: receipts[0].id, code: 'KEELQ_LEASE_LOST' });
      expect(first.eventsOf('succeeded')).toEqual([]);
      const { inspector } = scene.repository(redis);
      for (const { id } of receipts) {
        expect(await inspector.find('default', id)).toMatchObject({ state: 'running', worker: second.worker.id });
      }
      await second.worker.stop({ graceMs: 0 });
      await first.saw('run', 4);
    },
  );

  test.for([
    ['blocks the event loop', Block],
    ['just runs', Sleep],
  ])('a handler that %s for many lease lengths runs once', async ([, Slow], { scene }) => {
    const redis = await scene.redis();
    const { id } = await scene.producer(redis).dispatch(Slow((SOAK ? 7 : 2.5) * LEASE_MS));
    const first = await scene.workerProcess(redis);
    await first.saw('run');
    const second = await scene.bystander(redis, { handlers: [handle(Slow, () => {})] });

    await drained(redis);
    expect(await first.saw('succeeded')).toMatchObject({ id });
    expect(idsOf([...first.eventsOf('run'), ...second.runs])).toEqual([id]);
  });

  test("a dead one's command runs again soon, though it last renewed while the server's clock ran ahead", async ({
    scene,
  }) => {
    const redis = await scene.redis();
    const { id } = await scene.producer(redis).dispatch(Hold());
    const first = await scene.workerProcess(redis, { leaseMs: 2000 });
    await first.saw('run');
    await first.kill('SIGKILL');
    const [lease] = await redis.call('ZRANGE', 'command:leases', 0, 0);
    for (const key of ['command:leases', 'command:presence']) await redis.call('ZINCRBY', key, 3_600_000, lease);

    const second = await scene.bystander(redis, { leaseMs: 2000 });
    const startedAt = performance.now();
    expect((await second.ran(id)).at - startedAt).toBeLessThan(15_000);
  });

  test('a handler that blocks the event loop past its timeout loses its command', async ({ scene }) => {
    const redis = await scene.redis();
    const { id } = await scene.producer(redis).dispatch(Stuck());
    await (await scene.workerProcess(redis)).saw('run');
    const second = await scene.bystander(redis, { handlers: [handle(Stuck, () => {})] });

    expect(await second.ran(id)).toMatchObject({ attempt: 1 });
  });

  test('one command in twenty that kills its process is failed, and the other nineteen succeed', async ({ scene }) => {
    const redis = await scene.redis();
    const commands = times(20, (index) => (index === 3 ? Crash() : Sleep(100)));
    const receipts = await scene.producer(redis).dispatchMany(commands);
    const options = { url: redis.url, concurrency: 20, leaseMs: SOAK ? undefined : 1500 };

    const startedAt = performance.now();
    const lives = [scene.process('worker', options)];
    const restartUntilDrained = async () => {
      if (!lives.at(-1).running) lives.push(scene.process('worker', options));
      return (await redis.call('EXISTS', 'command:pending')) === 0;
    };
    await until(restartUntilDrained, { timeoutMs: 100_000 });

    report('A command that kills its process', { crashes: lives.length - 1, ms: performance.now() - startedAt });
    expect(lives.length - 1).toBeLessThanOrEqual(MOST_CRASHES);
    const { commands: failed } = await scene.repository(redis).inspector.list({ queue: 'default', state: 'failed' });
    expect(failed).toMatchObject([{ id: receipts[3].id, error: { code: 'KEELQ_CRASHED' } }]);
    const runs = lives.flatMap((life) => life.eventsOf('run'));
    expect([...new Set(idsOf(runs))]).toEqual(idsOf(receipts));
    expect(runs.filter(({ attempt }) => attempt !== 1)).toEqual([]);
  });

  test('handlers that never settle are timed out, with the reason, and their slots are used again', async ({
    scene,
  }) => {
    const Never = defineCommand('never', { timeoutMs: 300, maxAttempts: 1 });
    const signals = [];
    const never = handle(Never, (_, { signal }) => new Promise(() => signals.push(signal)));
    const redis = await scene.redis();
    const receipts = await scene.producer(redis).dispatchMany([...times(10, Never), Note()]);
    const { ran, eventsOf } = await scene.worker(redis, { handlers: [never] });

    await ran(receipts.pop().id);
    await drained(redis);
    expect(signals.map(({ reason }) => reason.code)).toEqual(times(10, () => 'KEELQ_TIMEOUT'));
    expect(idsOf(eventsOf('abandoned'))).toEqual(idsOf(receipts));
    const { commands } = await scene.repository(redis).inspector.list({ queue: 'default', state: 'failed' });
    expect(commands.map(({ error }) => error.code)).toEqual(times(10, () => 'KEELQ_TIMEOUT'));
  });

  describe('on SIGTERM', () => {
    const graceMs = SOAK ? undefined : 4000;
    /** What `stop` promises, and a second to close the repository and exit. */
    const deadlineMs = (graceMs ?? 25_000) + 4000;

    async function terminate(child) {
      void child.kill('SIGTERM');
      const { tookMs } = await child.saw('exit');
      report('Exit after SIGTERM', { tookMs });
      expect(await child.exited).toEqual({ code: 0, signal: null });
      expect(tookMs).toBeLessThan(deadlineMs);
    }

    test('a busy one records what finishes, hands back the rest and exits', async ({ scene }) => {
      const redis = await scene.redis();
      const child = await scene.workerProcess(redis, { graceMs, concurrency: 3 });
      const [quick, ...rest] = await scene.producer(redis).dispatchMany([Sleep(2000), Hold(), Deaf(), Deaf()]);
      await child.saw('run', 3);

      await terminate(child);
      expect(idsOf(child.eventsOf('succeeded'))).toEqual([quick.id]);
      const { inspector } = scene.repository(redis);
      expect(await inspector.status('default')).toMatchObject({ counts: { ready: 3, running: 0 }, workers: [] });
      for (const { id } of rest) expect(await inspector.find('default', id)).toMatchObject({ attempts: 0, crashes: 0 });
    });

    test.for(['refuse', 'blackhole'])(
      'one that cannot reach Redis (%s) exits, and its commands come back with no attempt used',
      async (fault, { scene }) => {
        const redis = await scene.redis();
        const proxy = await scene.proxy(redis);
        const child = await scene.workerProcess(proxy, { graceMs });
        const receipts = await scene.producer(redis).dispatchMany([Hold(), Deaf()]);
        await child.saw('run', 2);

        proxy[fault]();
        await terminate(child);
        const next = await scene.bystander(redis, { handlers: [handle(Deaf, () => {})] });
        for (const { id } of receipts) expect(await next.ran(id)).toMatchObject({ attempt: 1 });
      },
    );
  });
});

import { setTimeout as sleep } from 'node:timers/promises';
import { startWorker } from '@keelq/core';
import { until } from '@keelq/testkit';
import { describe, expect, test } from 'vitest';
import { Note, PATIENTLY, range, startRig, TRANSPORTS, watchWrites } from './fallback/rig.js';

const OUTAGE_MS = Number(process.env.KEELQ_OUTAGE_MS ?? 3000);

describe.concurrent('an outage', () => {
  test.for(TRANSPORTS)(
    'under a steady producer rejects no dispatch, and each command runs once ($over)',
    { timeout: OUTAGE_MS + 60_000 },
    async ({ tls }, context) => {
      const rig = await startRig(context, { tls, appendOnly: 'everysec' });
      const worker = await startWorker(rig.workerBus, { concurrency: 50 });
      const { bus, seen, recovered } = rig.producer();
      const results = [];
      const timer = setInterval(() => results.push(bus.tryDispatch(Note(results.length))), 5);
      try {
        await until(() => rig.runs.length >= 50);
        await rig.server.stop();
        await Promise.all([sleep(OUTAGE_MS), until(() => seen('storage-down').length > 0)]);
        // The outage outlasts the retries of the writes that were under way when it was noticed.
        await Promise.all(results);
        await rig.server.start();
        const restartedAt = performance.now();
        await recovered();
        const recoveryMs = Math.round(performance.now() - restartedAt);
        const total = results.length + 50;
        await until(() => results.length >= total);
        clearInterval(timer);
        const routes = (await Promise.all(results)).map(({ receipt, error }) => receipt?.route ?? error.message);
        expect(routes.filter((route, index) => route !== routes[index - 1])).toEqual(['queue', 'database', 'queue']);
        await until(async () => (await rig.queue.getPendingCommands()).size === 0);
        expect(rig.payloads().sort((a, b) => a - b)).toEqual(range(results.length));
        expect(await rig.parked()).toEqual([]);
        const parked = routes.filter((route) => route === 'database').length;
        await context.annotate(
          `${routes.length} dispatched, ${parked} parked, replayed ${recoveryMs} ms after restart`,
        );
      } finally {
        clearInterval(timer);
        await worker.stop({ graceMs: 0 });
      }
    },
  );

  test('is not over until the replay is, although a write that was under way gets through', async (context) => {
    const rig = await startRig(context);
    rig.proxy.refuse();
    const events = [];
    const { bus, repository } = rig.producer({ onEvent: ({ type }) => type !== 'dispatched' && events.push(type) });
    const { writer, relay } = repository;
    const [write, epoch] = [writer.write.bind(writer), relay.epoch.bind(relay)];
    let resume = (): void => {};
    const back = new Promise<void>((resolve) => {
      resume = resolve;
    });
    writer.write = async (queue, commands) => {
      if (commands[0].payload === '"under way"') await back;
      return write(queue, commands);
    };
    relay.epoch = (...args) => epoch(...args).then((value) => resume() ?? value);
    const writes = watchWrites(repository);
    const underWay = bus.dispatch(Note('under way'));
    await until(() => writes.length > 0);
    expect((await bus.dispatch(Note('parked'))).route).toBe('database');
    await rig.proxy.heal();
    expect((await underWay).route).toBe('queue');
    await until(() => events.length >= 3, PATIENTLY);
    expect(events).toEqual(['storage-down', 'replayed', 'storage-up']);
  });

  test('that begins during the routine look at the database is probed before any replay', async (context) => {
    const rig = await startRig(context);
    rig.proxy.refuse();
    const { bus, repository } = rig.producer();
    const { writer, relay } = repository;
    const [write, epoch] = [writer.write.bind(writer), relay.epoch.bind(relay)];
    let probed = false;
    // The look comes 5 s after the start, and waits for this write.
    writer.write = (queue, commands) => sleep(5100).then(() => write(queue, commands));
    relay.epoch = (...args) => {
      probed = true;
      return epoch(...args);
    };
    const writes = watchWrites(repository);
    expect((await bus.dispatch(Note(0))).route).toBe('database');
    await until(() => probed || writes.length > 1, PATIENTLY);
    expect(writes).toHaveLength(1);
  });

  test('on a silent network parks the command, which then runs once', async (context) => {
    const rig = await startRig(context);
    // Each retry would take another 5 s.
    const { bus, recovered } = rig.producer({}, { retryLimit: 0 });
    await bus.dispatch(Note(0));
    rig.proxy.blackhole();
    expect((await bus.dispatch(Note(1))).route).toBe('database');
    await rig.proxy.heal();
    rig.proxy.dropConnections();
    await recovered();
    await rig.work();
    expect(rig.payloads()).toEqual([0, 1]);
  });

  test('that one producer did not outlive is replayed by another that shares its file', async (context) => {
    const rig = await startRig(context);
    await rig.producer().bus.dispatch(Note(0));
    rig.proxy.refuse();
    const other = rig.producer();
    expect((await other.bus.dispatch(Note(1))).route).toBe('database');
    await other.repository.close();
    await rig.proxy.heal();
    await rig.replayed();
    await rig.work();
    expect(rig.payloads()).toEqual([0, 1]);
  });

  test('that parks 100,000 commands is survived and replayed in a heap too small to hold them', async (context) => {
    const rig = await startRig(context);
    rig.proxy.refuse();
    // The payloads alone are 150 MB.
    const child = rig.spawn({ count: 100_000, padding: 1500, stay: true }, { NODE_OPTIONS: '--max-old-space-size=64' });
    await child.waitForOutput('{"database":100000}', { timeoutMs: 100_000 });
    await rig.proxy.heal();
    const moved = async () => !child.running || (await rig.server.call('LLEN', 'command:ready')) === 100_000;
    await until(moved, { timeoutMs: 100_000 });
    expect(child.stderr).toBe('');
    await rig.replayed();
    expect(await rig.server.call('HLEN', 'command:pending')).toBe(100_000);
    // Each pass of 2,000 asks for the epoch, sends four batches and has four forgotten: no command was sent twice.
    const [, calls] = /cmdstat_evalsha:calls=(\d+)/.exec(await rig.server.call('INFO', 'commandstats'));
    expect(Number(calls)).toBeLessThan(50 * 9 + 20);
  }, 240_000);
});

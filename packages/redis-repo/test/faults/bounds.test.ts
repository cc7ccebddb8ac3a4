import { once } from 'node:events';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { COMMAND_STATES, createCommandBus, defineCommand, handle, PermanentError } from '@keelq/core';
import { until } from '@keelq/testkit';
import { describe, expect } from 'vitest';
import { drained, Hold, infoOf, Note, PATIENT, report, SOAK, scriptsOf, test, times } from './scene.js';

const Doomed = defineCommand('doomed');

/** Takes `count` commands through every bulk path: lists, pages, a dead worker's sweep, failures and retries. */
async function exercise(scene, redis, endpoint, count: number, payload: string) {
  const repository = scene.repository(endpoint);
  const { inspector } = repository;
  const bus = createCommandBus({ repository });
  const runAt = Date.now() + 500;
  const routes = (n) => [{ runAt }, { priority: n }, { orderingKey: `${n >> 4}` }, { id: `${n}`, dedupeMs: 100 }];
  const list = (definition) => times(count, (n) => ({ command: definition(payload), options: routes(n)[n % 4] }));
  const browse = async () => {
    await inspector.status('default');
    for (const state of COMMAND_STATES) {
      for (const name of [undefined, 'none']) await inspector.list({ queue: 'default', state, name, limit: 500 });
    }
  };
  const applyToAll = async (action, from) => {
    const ids = [];
    for await (const page of inspector.select('default', from)) ids.push(...page);
    expect(await inspector.apply(action, 'default', ids)).toBe(count);
  };

  await bus.dispatchMany(times(count, () => Hold(payload)));
  const handlers = [handle(Doomed, () => Promise.reject(new PermanentError()))];
  const { worker, runs } = await scene.bystander(endpoint, { handlers, concurrency: 100_000, leaseMs: 60_000 });
  await until(() => runs.length === count, PATIENT);
  await browse();
  await inspector.setPaused('default', true);
  await inspector.releaseWorker(worker.id);
  await applyToAll('cancel', 'ready');
  await inspector.setPaused('default', false);

  await bus.dispatchMany(list(Doomed));
  await drained(redis);
  await inspector.setPaused('default', true);
  await browse();
  await applyToAll('retry', 'failed');
  await browse();
  await applyToAll('delete', 'pending');
}

/** Counts, from MONITOR, the commands that each script calls and the words that it passes to them. */
async function watchScripts(scene, redis) {
  const socket = connect(redis.port, '127.0.0.1');
  scene.own({ close: () => socket.destroy() });
  const most = { calls: 0, words: 0 };
  const readsOfPending = [];
  let [calls, words, ended] = [0, 0, false];
  createInterface({ input: socket }).on('line', (line) => {
    const inScript = line.slice(0, 40).includes(' lua] ');
    [calls, words] = inScript ? [calls + 1, words + line.split('" "').length] : [0, 0];
    Object.assign(most, { calls: Math.max(most.calls, calls), words: Math.max(most.words, words) });
    if (inScript && /"HM?GET" "command:pending"/.test(line.slice(0, 80))) readsOfPending.push(line.slice(0, 200));
    ended ||= line.endsWith('"ECHO" "end"');
  });
  socket.write('MONITOR\r\n');
  await once(socket, 'data');
  return async () => {
    await redis.call('ECHO', 'end');
    await until(() => ended, PATIENT);
    return { ...most, readsOfPending };
  };
}

describe('the work of one script', () => {
  test.concurrent('is bounded in count, whatever the backlog, list size or concurrency', async ({ scene }) => {
    const redis = await scene.redis();
    const finish = await watchScripts(scene, redis);
    await exercise(scene, redis, redis, SOAK ? 30_000 : 6000, '');

    const { readsOfPending: _, ...most } = await finish();
    report('The largest script', most);
    expect(most.calls).toBeGreaterThan(100);
    expect(most.calls).toBeLessThan(5000);
    expect(most.words).toBeLessThan(20_000);
  });

  test.concurrent('is bounded in bytes', async ({ scene }) => {
    const redis = await scene.redis();
    const proxy = await scene.proxy(redis);
    await exercise(scene, redis, proxy, 80, 'x'.repeat(100_000));

    expect(proxy.largestFrame).toBeGreaterThan(100_000);
    expect(proxy.largestFrame).toBeLessThan(2_500_000);
  });

  test.concurrent('is bounded in the bytes of a claim of records that are just short of large', async ({ scene }) => {
    const redis = await scene.redis();
    const proxy = await scene.proxy(redis);
    await scene.producer(redis).dispatchMany(times(1500, () => Note('x'.repeat(4000))));
    await scene.bystander(proxy, { concurrency: 1000 });
    await drained(redis);

    expect(proxy.largestFrame).toBeGreaterThan(400_000);
    expect(proxy.largestFrame).toBeLessThan(600_000);
  });

  test.concurrent('does not grow with large records that it does not move', async ({ scene }) => {
    const redis = await scene.redis();
    const repository = scene.repository(redis);
    const bus = createCommandBus({ repository });
    const { inspector } = repository;
    const large = times(4, (priority) => ({
      command: Note('x'.repeat(2 ** 20)),
      options: { id: `large-${priority}`, priority },
    }));
    await bus.dispatchMany(large);

    const finish = await watchScripts(scene, redis);
    await inspector.status('default');
    await inspector.list({ queue: 'default', state: 'ready' });
    await inspector.find('default', 'large-1', { content: false });
    const ids = [];
    for await (const page of inspector.select('default', 'pending', { name: 'note' })) ids.push(...page);
    expect(ids).toHaveLength(4);
    expect((await finish()).readsOfPending.filter((line) => line.includes('"large-'))).toEqual([]);
  });

  test.concurrent('is no greater for small commands while a large one is delayed', async ({ scene }) => {
    const drain = async (large) => {
      const redis = await scene.redis();
      const bus = scene.producer(redis);
      await bus.dispatch(Note(large ? 'x'.repeat(2 ** 20) : ''), { delayMs: 3_600_000 });
      await bus.dispatchMany(times(5000, Note));
      await redis.call('CONFIG', 'RESETSTAT');
      const { eventsOf } = await scene.bystander(redis, { concurrency: 100, prefetch: false });
      await until(() => eventsOf('succeeded').length === 5000, PATIENT);
      // How many exchanges a drain takes varies with timing, so the work of each is what is compared.
      const scripts = await scriptsOf(redis);
      expect(scripts).toBeLessThan(500);
      return (await infoOf(redis, 'total_commands_processed')) / scripts;
    };

    expect(await drain(true)).toBeLessThan(1.5 * (await drain(false)));
  });

  test.runIf(SOAK).for([
    [100_000, 100],
    [10_000, 4000],
    [1000, 100_000],
  ])('is measured by SLOWLOG for %i commands of %i bytes', async ([count, bytes], { scene }) => {
    const redis = await scene.redis({ args: ['--slowlog-log-slower-than', '500', '--slowlog-max-len', '1000000'] });
    await exercise(scene, redis, redis, count, 'x'.repeat(bytes));

    const log = await redis.call('SLOWLOG', 'GET', 1_000_000);
    const slow = log.filter(([, , , [command]]) => /^(EVAL|HSCAN)/.test(command)).map(([, , micros]) => micros / 1000);
    slow.sort((a, b) => b - a);
    const stats = await redis.call('INFO', 'commandstats');
    const scripts = Number(/cmdstat_evalsha:calls=(\d+)/.exec(stats)[1]);
    const atRank = (share) => slow[Math.floor(scripts * share)] ?? 0;
    report(`Scripts for ${count} commands of ${bytes} bytes`, {
      scripts,
      medianMs: atRank(0.5),
      p99Ms: atRank(0.01),
      longestMs: slow[0],
      over10Ms: slow.filter((ms) => ms > 10).length,
    });
    // SLOWLOG counts the time in which the server was not scheduled, so the tail says little on a busy machine.
    expect(atRank(0.5)).toBeLessThan(10);
  });
});

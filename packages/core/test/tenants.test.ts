import { setImmediate as nextTurn } from 'node:timers/promises';
import { defineCommand, handle, RetryLaterError, runPending } from '@keelq/core';
import { createTestBus } from '@keelq/core/testing';
import { describe, expect, test } from 'vitest';
import { gate, range, setUp, until } from './setup.js';

const Call = defineCommand('call', { backoff: 100 });

/** Commands are written as `a1`: the tenant's letter, or `-` for none, and a number. */
function service(work = () => {}) {
  const runs = [];
  const handler = handle(Call, (text, context) => runs.push(text) && work(text, context));
  const bus = createTestBus({ now: 0, handlers: [handler] });
  const entry = (text, options) => ({
    command: Call(text),
    options: { tenant: text[0] === '-' ? undefined : text[0], ...options },
  });
  return {
    bus,
    inspector: bus.repository.inspector,
    send: (texts, options = {}) => bus.dispatchMany(texts.split(' ').map((text) => entry(text, options))),
    /** Works off what is ready, one at a time, and resolves with what ran. */
    work: (options = {}) => runPending(bus, { concurrency: 1, ...options }).then(() => runs.splice(0).join(' ')),
  };
}

describe('tenants', () => {
  test('take turns within each priority, and commands with none share a turn', async () => {
    const { send, work } = service();
    await send('a1 a2 a3 a4 -1 -2 b1 b2');
    await send('c1 c2', { priority: 1 });
    const order = (await work()).split(' ');
    const turns = [order.slice(0, 2), order.slice(2, 5).sort(), order.slice(5, 8).sort(), order.slice(8)];
    expect(turns.map((turn) => turn.join(' '))).toEqual(['c1 c2', '-1 a1 b1', '-2 a2 b2', 'a3 a4']);
  });

  test("a quiet tenant's command does not wait behind what a busy worker could fetch ahead", async () => {
    const runs = [];
    const handler = handle(Call, async (n) => {
      if (runs.push(n) === 1000) await bus.dispatch(Call('quiet'), { tenant: 'quiet' });
      await nextTurn();
    });
    const { bus } = setUp([handler]);
    await bus.dispatchMany(range(3000).map(Call), { tenant: 'busy' });
    await runPending(bus, { concurrency: 2 });
    expect(runs.indexOf('quiet')).toBeGreaterThanOrEqual(1000);
    expect(runs.indexOf('quiet')).toBeLessThan(2000);
  });

  test('ordering keys, delays and retries work inside a tenant', async () => {
    const { bus, send, work } = service((text, { attempt }) => text === 'a1' && attempt === 1 && Promise.reject(text));
    await send('a1 a2 b1', { orderingKey: 'same' });
    await send('b2', { delayMs: 500 });
    expect(await work()).toBe('a1 b1');
    bus.repository.advance(100);
    expect(await work()).toBe('a1 a2');
    bus.repository.advance(400);
    expect(await work()).toBe('b2');
  });

  test('perTenant caps concurrency across workers, and not for commands without a tenant', async () => {
    const { open, opened } = gate();
    const started = [];
    const { bus, start, seen, events } = setUp([handle(Call, (_, { tenant }) => started.push(tenant) && opened)]);
    await Promise.all(range(3).map(() => start({ limits: { default: { perTenant: { concurrency: 2 } } } })));
    for (const tenant of ['a', 'b', undefined]) await bus.dispatchMany(range(4).map(Call), { tenant });
    await until(() => started.length >= 8);
    expect(started.toSorted()).toEqual(['a', 'a', 'b', 'b', undefined, undefined, undefined, undefined]);
    open();
    await seen('succeeded', 12);
    expect(new Set(events.map(({ type }) => type))).toEqual(new Set(['dispatched', 'succeeded']));
  });

  test('perTenant caps the rate, and an operator can give one tenant another and undo that', async () => {
    const { bus, send, work, inspector } = service();
    const limits = { default: { perTenant: { rate: { max: 1, perMs: 1000 } } } };
    const second = async () => bus.repository.advance(1000) ?? (await work({ limits })).split(' ').sort().join(' ');
    await send('a1 a2 a3 a4 a5 a6 b1 b2 b3');
    expect(await second()).toBe('a1 b1');
    expect(await work({ limits })).toBe('');
    await inspector.setTenantLimits('default', 'a', { rate: { max: 3, perMs: 1000 } });
    expect(await second()).toBe('a2 a3 a4 b2');
    await inspector.setTenantLimits('default', 'a', undefined);
    expect(await second()).toBe('a5 b3');
  });

  test('an operator can pause a tenant, see who waits, and list and cancel its commands', async () => {
    const { bus, send, work, inspector } = service();
    await send('b1');
    bus.repository.advance(1000);
    await send('a1 a2 a3 c1');
    const { total, mostWaiting, longestWait } = await inspector.tenants('default');
    expect([total, mostWaiting[0], longestWait[0]]).toMatchObject([
      3,
      { tenant: 'a', ready: 3 },
      { tenant: 'b', oldestReadyMs: 1000 },
    ]);
    for (const tenant of ['a', 'b']) await inspector.setTenantPaused('default', tenant, true);
    expect(await work()).toBe('c1');
    expect((await inspector.list({ queue: 'default', state: 'ready', tenant: 'a' })).commands).toHaveLength(3);
    for await (const ids of inspector.select('default', 'pending', { tenant: 'a' })) {
      await inspector.apply('cancel', 'default', ids);
    }
    for (const tenant of ['a', 'b']) await inspector.setTenantPaused('default', tenant, false);
    expect(await work()).toBe('b1');
    expect(await inspector.tenants('default')).toEqual({ total: 0, mostWaiting: [], longestWait: [], withRules: [] });
  });

  test.each([
    ['tenant', 'a1 b1 b2', 'a1 a2 a3'],
    ['queue', 'a1', 'a1 a2 a3 b1 b2'],
  ])('RetryLaterError can pause the %s', async (pause, before, after) => {
    const { bus, send, work } = service((text) => {
      if (text[0] === 'a' && bus.now() < 30_000) throw new RetryLaterError(30_000, { pause });
    });
    await send('a1 a2 a3 b1 b2');
    expect(await work()).toBe(before);
    bus.repository.advance(29_999);
    expect(await work()).toBe('');
    bus.repository.advance(1);
    expect((await work()).split(' ').sort().join(' ')).toBe(after);
  });
});

describe('slots', () => {
  const Video = defineCommand('video', { queue: 'video' });
  const Mail = defineCommand('mail', { queue: 'mail' });

  /** Thirty commands wait in each of two queues, and each runs until it is let go. */
  async function busyWorker(options) {
    const held = { video: [], mail: [] };
    const hold = (_, { queue }) => new Promise((letGo) => held[queue].push(letGo));
    const { bus, start, repository, seen } = setUp([handle(Video, hold), handle(Mail, hold)]);
    const letGo = (queue, count) => held[queue].splice(0, count).map((resolve) => resolve());
    await bus.dispatchMany(range(30).flatMap(() => [Video(), Mail()]));
    const worker = await start(options);
    /** Waits for the counts, and then long enough for a worker to overshoot them. */
    async function settlesAt(video, mail) {
      await until(() => held.video.length >= video && held.mail.length >= mail);
      for (const _ of range(20)) await nextTurn();
      expect([held.video.length, held.mail.length]).toEqual([video, mail]);
    }
    const end = () => Promise.all([worker.stop(), letGo('video', 30), letGo('mail', 30)]);
    return { worker, letGo, settlesAt, seen, end, inspector: repository.inspector };
  }

  test.each([
    [{}, 10, 10],
    [{ queues: { video: { concurrency: 2 }, mail: { concurrency: 25 } } }, 2, 25],
    [{ queues: ['video', 'mail'], concurrency: 4 }, 2, 2],
  ])('%j runs %i videos beside %i mails', async (options, video, mail) => {
    const { settlesAt, end } = await busyWorker(options);
    await settlesAt(video, mail);
    await end();
  });

  test('setConcurrency raises at once, and lowers as commands end', async () => {
    const { worker, letGo, settlesAt, seen, end } = await busyWorker({});
    worker.setConcurrency(15, 'mail');
    await settlesAt(10, 15);
    worker.setConcurrency(3, 'video');
    letGo('video', 5);
    await seen('succeeded', 5);
    await settlesAt(5, 15);
    letGo('video', 5);
    await settlesAt(3, 15);
    expect(() => worker.setConcurrency(1, 'other')).toThrow('other');
    expect(() => worker.setConcurrency(-1)).toThrow('concurrency');
    await end();
  });

  test("an operator's limits replace the declared ones until they are undone", async () => {
    const { inspector, settlesAt, end } = await busyWorker({
      limits: { mail: { concurrency: 6 }, video: { concurrency: 1 } },
    });
    await settlesAt(1, 6);
    await inspector.setLimits('video', { concurrency: 4 });
    await settlesAt(4, 6);
    await inspector.setLimits('video', undefined);
    expect(await inspector.status('video')).toMatchObject({ limits: { concurrency: 1 }, limitsOverridden: false });
    await end();
  });
});

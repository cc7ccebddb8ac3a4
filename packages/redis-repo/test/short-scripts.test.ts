import { createRedisRepository } from '@keelq/redis-repo';
import { startRedis, until } from '@keelq/testkit';
import fc from 'fast-check';
import { afterAll, afterEach, describe, expect, test, vi } from 'vitest';
import { Claimer } from '../../core/src/testing/contract/claimer.js';
import { STORE_PLAIN } from '../src/dispatch/store-call.js';
import { factsOf, KEYS } from '../src/format/keys.js';
import { EXCHANGE_PLAIN } from '../src/work/short-exchange.js';
import { connectThreadless } from './threadless.js';

const server = await startRedis({ args: ['--slowlog-log-slower-than', '0', '--slowlog-max-len', '10000'] });
const client = await connectThreadless(server);
afterEach(() => vi.restoreAllMocks());
afterAll(async () => {
  client.destroy();
  await server.close();
});

let prefixes = 0;
const newRepository = (prefix = `short${prefixes++}`) => createRedisRepository({ client, prefix });
const command = (id, options = {}) => ({ id, idGiven: false, name: 'job', queue: 'default', payload: '1', ...options });
const HOUR = 3_600_000;

test.each([
  ['storePlain', STORE_PLAIN],
  ['exchangePlain', EXCHANGE_PLAIN],
])('%s reaches nothing that gathers writes or loads modules, which would double its cost', (_, script) => {
  expect(new Set(script.assembled.origins.map((origin) => origin.split(':')[0]))).not.toContain('lua/gathering.lua');
  expect(script.assembled.source).not.toContain('setmetatable');
});

describe('the short exchange', () => {
  test('looks at the key of every feature, or at one that exists with it', () => {
    const shownBy = {
      lines: ['ring', 'held'],
      routing: ['tenantRunning'],
      alarm: ['delayed', 'dueBands', 'waiting', 'timers', 'ticks'],
    };
    const covered = EXCHANGE_PLAIN.assembled.keys.flatMap((key) => [key, ...(shownBy[key] ?? [])]);
    expect(Object.keys(KEYS).filter((key) => factsOf(key).optional && !covered.includes(key))).toEqual([]);
  });

  /** One queue with two workers. With `general`, no request looks plain, though each means the same. */
  async function openSide(general) {
    const prefix = `short${prefixes++}`;
    const repository = newRepository(prefix);
    const workers = ['one', 'two'].map((id) => ({ claimer: new Claimer(id, {}), held: [] }));
    for (const { claimer } of workers) await claimer.open(repository.work);
    const extra = general ? { suspects: { count: 0, crashes: 2 } } : {};
    let written = 0;
    const write = (count, options) =>
      repository.writer.write(
        'default',
        Array.from({ length: count }, () => command(`c${written++}`, options)),
      );
    const actions = {
      write: ({ count }) => write(count + 1).then(() => {}),
      delay: () => write(1, { runAt: 4_000_000_000_000 - written }).then(() => {}),
      large: () => write(1, { payload: JSON.stringify('x'.repeat(5000)) }).then(() => {}),
      ordered: () => write(2, { orderingKey: 'key' }).then(() => {}),
      async retry({ worker }) {
        const { claimer, held } = workers[worker];
        const run = { attempt: 1, startedAt: 1, durationMs: 1, worker: 'w' };
        const id = held.shift();
        if (!id) return;
        const report = { kind: 'report', id, progress: '1', logs: [{ at: 1, attempt: 1, message: 'line' }] };
        const last = held.length > 0 ? { kind: 'retry', id, delayMs: 0, attempts: 1, run } : undefined;
        const { claimed } = await claimer.exchange({ settlements: last ? [report, last] : [report] });
        held.push(...(last ? [] : [id]), ...claimed.map((one) => one.id));
      },
      // It hears of no handoff, so each comes back in a reply. Only one worker makes offers, since Redis picks at random.
      async exchange({ worker, count, ahead, done, offer, repeat }) {
        const { claimer, held } = workers[worker];
        const settlements = held.splice(0, done).map((id) => ({ kind: 'done', id }));
        const ask = { settlements, count, ahead, offer: worker === 0 ? offer : undefined, holding: held.length > 0 };
        const request = claimer.request({ ...ask, ...extra });
        const first = await claimer.session.exchange(request);
        const reply = repeat ? await claimer.session.exchange(request) : first;
        const { now, nowFraction: _, wakeInMs, claimed, ...rest } = reply;
        held.push(...claimed.map(({ id }) => id));
        return {
          ...rest,
          wakeAt: wakeInMs && now + wakeInMs,
          claimed: claimed.map(({ createdAt: _, dueAt: _dueAt, ...one }) => one),
        };
      },
    };
    async function state() {
      const read = (word, key, ...rest) => server.call(word, `${prefix}:${key}`, ...rest);
      const nameOf = (lease) => workers.findIndex(({ claimer }) => lease.startsWith(claimer.lease));
      const keys = async (key) => (await read('HKEYS', key)).sort();
      const [running, offers] = [await keys('running'), await keys('offers')];
      return {
        ...Object.fromEntries(
          await Promise.all(
            ['pending', 'heads', 'routing', 'runs', 'logs', 'progress'].map(async (key) => [key, await keys(key)]),
          ),
        ),
        ready: await read('LRANGE', 'ready', 0, -1),
        keys: (await server.call('KEYS', `${prefix}:*`)).map((key) => key.slice(prefix.length)).sort(),
        // Positions and turns are times.
        meta: await Promise.all(
          (await keys('meta')).map(async (field) => [
            field,
            /position|Turn/i.test(field) || (await read('HGET', 'meta', field)),
          ]),
        ),
        running: await Promise.all(running.map(async (id) => [id, nameOf(await read('HGET', 'running', id))])),
        offers: await Promise.all(offers.map(async (lease) => (await read('HGET', 'offers', lease)).split('\t', 4))),
        closedOffers: (await keys('holdings')).filter((field) => field.endsWith(':offer')).map(nameOf),
        leases: (await read('ZRANGE', 'leases', 0, -1)).map(nameOf).sort(),
        counts: (await repository.inspector.status('default')).counts,
      };
    }
    return { actions, state, close: () => repository.close() };
  }

  const small = fc.nat(4);
  const worker = fc.nat(1);
  const action = fc.oneof(
    { weight: 6, arbitrary: fc.record({ kind: fc.constant('write'), count: small }) },
    { weight: 2, arbitrary: fc.record({ kind: fc.constantFrom('delay', 'retry', 'large', 'ordered'), worker }) },
    {
      weight: 12,
      arbitrary: fc.record({
        kind: fc.constant('exchange'),
        worker,
        count: fc.nat(6),
        ahead: fc.nat(1),
        done: small,
        offer: fc.constantFrom('handoff', 'handoff', 'wake', undefined),
        repeat: fc.nat(9).map((n) => n === 0),
      }),
    },
  );

  test('answers as the general script does, and leaves the same behind', async () => {
    let short = 0;
    const property = fc.asyncProperty(fc.array(action, { minLength: 60, maxLength: 80 }), async (actions) => {
      const sides = [await openSide(false), await openSide(true)];
      try {
        for (const { kind, ...input } of actions) {
          await server.call('SLOWLOG', 'RESET');
          const actual = await sides[0].actions[kind](input);
          const scripts = (await server.call('SLOWLOG', 'GET', 1000)).filter(([, , , [word]]) => word === 'EVALSHA');
          if (scripts.length === 1 && scripts[0][3][1] === EXCHANGE_PLAIN.repeatable.sha) short += 1;
          expect(actual).toEqual(await sides[1].actions[kind](input));
          expect(await sides[0].state()).toEqual(await sides[1].state());
        }
      } finally {
        for (const side of sides) await side.close();
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 10, unbiased: true, endOnFailure: true });
    expect(short).toBeGreaterThan(60);
  });
});

test('a short exchange that leaves commands behind wakes another worker for them', async () => {
  const repository = newRepository();
  const [busy, idle] = ['busy', 'idle'].map((id) => new Claimer(id, {}));
  for (const worker of [busy, idle]) await worker.open(repository.work);
  await repository.writer.write('default', [command('a')]);
  await busy.claim(1);
  await idle.exchange({ count: 1, offer: 'wake' });
  // As when the worker that was woken for these has died since.
  const prefix = `short${prefixes - 1}`;
  await server.call('HSET', `${prefix}:pending`, 'b', await server.call('HGET', `${prefix}:pending`, 'a'));
  await server.call('RPUSH', `${prefix}:ready`, 'b');

  expect(await busy.exchange({ settlements: [{ kind: 'done', id: 'a' }] })).toMatchObject({ claimed: [], more: true });
  await until(() => idle.woken);
  await repository.close();
});

test.each([{ priority: 5 }, { tenant: 't' }, { orderingKey: 'k' }])(
  'a lone command with %o goes straight to an idle worker',
  async (options) => {
    const repository = newRepository();
    const worker = new Claimer('one', {});
    await worker.open(repository.work);
    await worker.exchange({ count: 2, offer: 'handoff' });
    await repository.writer.write('default', [command('a', options)]);
    await until(() => worker.handoffs.length > 0 || worker.woken);
    expect(worker.handoffs).toMatchObject([{ commands: [{ id: 'a', ...options }] }]);

    expect(await worker.exchange({ handed: 1, settlements: [{ kind: 'done', id: 'a' }] })).toMatchObject({
      refused: [],
    });
    const keys = ['pending', 'running', 'routing', 'lanes', 'tenantRunning'];
    expect(await server.call('EXISTS', ...keys.map((key) => `short${prefixes - 1}:${key}`))).toBe(0);
    await repository.close();
  },
);

test.each([3, 4, 10, 30])(
  'few round trips are wasted when the short exchange declines one command in %i',
  async (every) => {
    const repository = newRepository();
    const worker = new Claimer('one', {});
    await worker.open(repository.work);
    const commands = Array.from({ length: 300 }, (_, at) =>
      command(`c${at}`, at % every ? {} : { orderingKey: `${at}` }),
    );
    await repository.writer.write('default', commands);
    let held = await worker.claim(1);
    await server.call('CONFIG', 'RESETSTAT');
    while (held.length > 0) held = await worker.claim(1, { settlements: [{ kind: 'done', id: held[0] }] });
    const scripts = Number(/cmdstat_evalsha:calls=(\d+)/.exec(await server.call('INFO', 'commandstats'))[1]);
    expect(scripts).toBeLessThan(1.05 * commands.length);
    await repository.close();
  },
);

describe('a large command', () => {
  const large = (id) => command(id, { payload: JSON.stringify('é'.repeat(2100)) });
  const serverNow = async () =>
    Number(
      (await server.call('TIME'))
        .map((part) => part.padStart(6, '0'))
        .join('')
        .slice(0, 13),
    );

  test.each([0, -10, -300, -HOUR, HOUR, -Date.now() + HOUR])(
    "has the server's time, to within 50 ms, when the producer's clock is off by %i ms",
    async (skewMs) => {
      const repository = newRepository();
      await repository.writer.write('default', [command('first')]);
      const before = await serverNow();
      vi.spyOn(Date, 'now').mockReturnValue(before + skewMs);
      const { at } = await repository.writer.write('default', [large('a'), command('b')]);
      vi.restoreAllMocks();
      expect(at).toBeGreaterThanOrEqual(before - 50);
      expect(at).toBeLessThanOrEqual(await serverNow());

      const worker = new Claimer('one', {});
      await worker.open(repository.work);
      const [, ...claimed] = (await worker.exchange({ count: 5 })).claimed;
      expect(claimed).toMatchObject(
        [large('a'), command('b')].map(({ id, payload }) => ({ id, payload, createdAt: at })),
      );
      expect(await server.call('HKEYS', `short${prefixes - 1}:heads`)).toEqual(['a']);
      await repository.close();
    },
  );
});

// What steps do on any repository. The Redis repository's tests run these too.
import { EventEmitter, once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import {
  createCommandBus,
  defineCodec,
  defineCommand,
  describeSteps,
  handle,
  listChildren,
  PermanentError,
  RetryLaterError,
  startWorker,
} from '@keelq/core';
import { test, vi } from 'vitest';

const until = (condition) => vi.waitUntil(condition, { interval: 5, timeout: 20_000 });
const range = (count) => Array.from({ length: count }, (_, index) => index);
const define = (name, options = {}) =>
  defineCommand(name, { backoff: () => 0, keepCompleted: { count: 9999 }, ...options });

const Parent = define('parent');
const Child = define('child', { queue: 'children', maxAttempts: 1 });

class Money {
  constructor(cents) {
    this.cents = cents;
  }
}
const codecs = [defineCodec('Money', Money, { encode: ({ cents }) => cents, decode: (cents) => new Money(cents) })];

/** `open` makes an empty repository, and is given the test's `onTestFinished`. */
export function stepScenarios(open) {
  function scenario(title, body) {
    test.concurrent(title, { timeout: 30_000 }, async ({ expect, onTestFinished }) => {
      const repository = await open(onTestFinished);
      async function start(parent, child = (payload) => payload, { worker, dispatch, ...options } = {}) {
        const handlers = [handle(Parent, (_, context) => parent(context.step, context)), handle(Child, child)];
        const bus = createCommandBus({ repository, handlers, codecs, ...options });
        await bus.dispatch(Parent(), { id: 'p', ...dispatch });
        const running = await startWorker(bus, worker);
        onTestFinished(() => running.stop({ graceMs: 0 }));
        const status = () => bus.status(Parent, 'p');
        return {
          bus,
          worker: running,
          status,
          reaches: (state) => until(async () => (await status())?.state === state && status()),
          result: () => bus.result(Parent, 'p', { timeoutMs: 25_000 }),
          retry: () => repository.inspector.apply('retry', 'default', ['p']),
          steps: () => describeSteps(repository, 'default', 'p'),
          children: async (step) => (await listChildren(repository, 'default', 'p', step)).children,
        };
      }
      await body({ expect, start, repository });
    });
  }

  scenario('a recorded step gives its value, rich types and all, without running again', async ({ expect, start }) => {
    const value = { at: new Date(5), big: 1n, price: new Money(250), nothing: undefined, text: 'a\n"/é\u0000' };
    const ran = [];
    let starts = 0;
    const { result, steps } = await start(async (step) => {
      starts += 1;
      const first = await step.run('a/b %é', () => ran.push('first') && value);
      const second = await step.run('a', () => void ran.push('second'));
      await step.sleep('pause', 30);
      return [first, second];
    });
    expect(await result()).toStrictEqual([value, undefined]);
    expect(ran).toEqual(['first', 'second']);
    expect(starts).toBeGreaterThan(1);
    expect(Object.keys((await steps())[0]).sort()).toEqual(['endedAt', 'kind', 'name', 'startedAt', 'state']);
    expect((await steps()).map(({ name, state }) => `${name} ${state}`)).toEqual([
      'a/b %é succeeded',
      'a succeeded',
      'pause succeeded',
    ]);
  });

  scenario('attempts count afresh for each step, under one idempotency key', async ({ expect, start }) => {
    const seen = [];
    const flaky =
      (name) =>
      ({ attempt, idempotencyKey }) => {
        seen.push({ at: `${name}${attempt}`, idempotencyKey });
        if (attempt < 3) throw new Error('not yet');
      };
    let caught = 0;
    const { result } = await start(async (step) => {
      for (const name of ['a', 'b']) await step.run(name, flaky(name)).catch(() => caught++);
    });
    await result();
    expect(seen.map(({ at }) => at)).toEqual(['a1', 'a2', 'a3', 'b1', 'b2', 'b3']);
    expect(new Set(seen.map(({ at, idempotencyKey }) => at[0] + idempotencyKey)).size).toBe(2);
    expect(seen[0].idempotencyKey).not.toBe(seen[3].idempotencyKey);
    expect(caught).toBe(0);
  });

  scenario('a step that has used its attempts throws the same on every start', async ({ expect, start }) => {
    const [errors, ran] = [[], []];
    const { result } = await start(async (step) => {
      try {
        await step.run('ship', () => {
          ran.push('ship');
          throw Object.assign(new TypeError('no carrier', { cause: new Error('down') }), { code: 'E_SHIP' });
        });
      } catch ({ name, message, code, cause }) {
        errors.push([name, message, code, cause.message].join());
        await step.run('refund', ({ attempt }) => {
          ran.push('refund');
          if (attempt < 3) throw new Error('bank is slow');
        });
        return 'refunded';
      }
    });
    expect(await result()).toBe('refunded');
    expect(ran).toEqual(['ship', 'ship', 'ship', 'refund', 'refund', 'refund']);
    expect(errors).toEqual(Array(3).fill('TypeError,no carrier,E_SHIP,down'));
  });

  scenario('RetryLaterError in a step uses no attempt', async ({ expect, start }) => {
    const attempts = [];
    const { result } = await start((step) =>
      step.run('busy', ({ attempt }) => {
        if (attempts.push(attempt) < 5) throw new RetryLaterError(0);
      }),
    );
    await result();
    expect(attempts).toEqual([1, 1, 1, 1, 1]);
  });

  scenario("an operator's retry resumes at the steps that failed, and at no handled one", async ({ expect, start }) => {
    const ran = [];
    let broken = true;
    const work = (name) => () => {
      ran.push(name);
      if (broken && name !== 'first') throw new Error(`${name} broke`);
    };
    const { reaches, retry, steps } = await start(async (step) => {
      await step.run('optional', work('optional')).catch(() => {});
      await step.run('first', work('first'));
      await Promise.all([step.run('left', work('left')), step.run('right', work('right'))]);
    });
    expect(await reaches('failed')).toMatchObject({ attempts: 3, error: { message: 'left broke' } });
    expect((await steps())[2]).toMatchObject({
      name: 'left',
      state: 'failed',
      attempts: 3,
      error: { message: 'left broke' },
    });
    ran.length = 0;
    broken = false;
    await retry();
    await reaches('succeeded');
    expect(ran).toEqual(['left', 'right']);
  });

  scenario('a run ends only when the steps beside a wait or a retry are recorded', async ({ expect, start }) => {
    const ran = [];
    let finallies = 0;
    const slow = (name) => async () => ran.push(name) && delay(40, name);
    const { result } = await start(async (step) => {
      try {
        return await Promise.all([
          step.sleep('nap', 1),
          step.run('flaky', ({ attempt }) => (attempt === 1 ? Promise.reject(new Error('once')) : 'flaky')),
          step.run('one', slow('one')).then(() => step.run('two', slow('two'))),
        ]);
      } finally {
        finallies += 1;
      }
    });
    expect(await result()).toEqual([undefined, 'flaky', 'two']);
    expect({ ran, finallies }).toEqual({ ran: ['one', 'two'], finallies: 1 });
  });

  scenario(
    'the winner of a race is the same on every start, also once the loser has ended',
    async ({ expect, start, repository }) => {
      const seen = new Set();
      const bus = createCommandBus({ repository });
      const { result } = await start(
        async (step) => {
          const loser = (name) => step.waitFor(name).then(() => 'loser');
          const chain = async () => (await step.run('one', () => 'a ')) + (await step.run('two', () => 'chain'));
          const races = [
            () => [loser('0'), step.sleep('timer', 5).then(() => 'a timer')],
            () => [loser('1'), step.call('large', Child(5000)).then(() => 'a result that is read apart')],
            () => [loser('2'), step.call('broken', Child(-1))],
            () => [loser('3'), chain()],
          ];
          const winners = [];
          for (const [index, race] of races.entries()) {
            const branches = race();
            winners.push(await Promise.race(branches).catch(() => 'a failure'));
            seen.add(winners.at(-1));
            await step.run(`notify ${index}`, () => bus.notify(Parent, 'p', String(index)));
            await branches[0];
          }
          await step.sleep('start again', 20);
          return winners;
        },
        (length) => 'x'.repeat(length),
      );
      const winners = ['a timer', 'a result that is read apart', 'a failure', 'a chain'];
      expect([await result(), [...seen]]).toEqual([winners, winners]);
    },
  );

  scenario('a sleep ends on time beside a step that is at work', async ({ expect, start }) => {
    const { result } = await start(async (step) => {
      const work = new EventEmitter();
      const slow = step.run('slow', () => once(work, 'done').then(() => 'the work'));
      const winner = await Promise.race([slow, step.sleep('deadline', 20).then(() => 'the deadline')]);
      await step.run('release', () => work.emit('done'));
      return [winner, await slow];
    });
    expect(await result()).toEqual(['the deadline', 'the work']);
  });

  scenario('the loser of a race does not suspend a handler that has returned', async ({ expect, start }) => {
    const middleware = [{ execute: (_, next) => next().finally(() => delay(20)) }];
    const race = (step) => Promise.race([step.waitFor('never'), step.run('quick', () => 'won')]);
    expect(await (await start(race, undefined, { middleware })).result()).toBe('won');
  });

  scenario('a handler goes on after awaits of its own, while the loser of a race waits', async ({ expect, start }) => {
    const ran = [];
    const { result } = await start(async (step) => {
      await Promise.race([step.waitFor('never'), step.sleep('deadline', 20)]);
      await delay(20);
      await step.run('escalate', () => ran.push('escalate'));
      await step.sleep('start again', 20);
      return delay(20, 'done');
    });
    expect([await result(), ran]).toEqual(['done', ['escalate']]);
  });

  scenario('a step that a stop cut short is neither recorded nor failed', async ({ expect, start }) => {
    let started = 0;
    const { bus, worker, result } = await start(
      (step, { signal }) => {
        const cutShort = () => (++started <= 2 ? delay(60_000, 'whole', { signal }) : Promise.resolve('whole'));
        return Promise.all([step.run('throws', cutShort), step.run('returns', () => cutShort().catch(() => 'half'))]);
      },
      undefined,
      { dispatch: { maxAttempts: 1 } },
    );
    await until(() => started === 2);
    await worker.stop({ graceMs: 0 });
    const next = await startWorker(bus);
    expect(await result().finally(() => next.stop())).toEqual(['whole', 'whole']);
  });

  scenario('notifications are kept in order, whether they come before or after the wait', async ({ expect, start }) => {
    const { bus, reaches, result, status } = await start(async (step) => {
      await step.waitFor('go');
      const votes = await Promise.all(range(3).map((n) => step.waitFor(`vote ${n}`, { topic: 'vote/é' })));
      return [...votes, await step.waitFor('last', { topic: 'vote/é', timeoutMs: 60_000 })];
    });
    await reaches('waiting');
    for (const vote of [new Money(1), undefined, 3]) expect(await bus.notify(Parent, 'p', 'vote/é', vote)).toBe(true);
    await bus.notify(Parent, 'p', 'go');
    await until(async () => (await status()).steps[4]?.state === 'waiting');
    await bus.notify(Parent, 'p', 'vote/é', 4);
    expect(await result()).toStrictEqual([new Money(1), undefined, 3, 4]);
    expect([await bus.notify(Parent, 'p', 'go'), await bus.notify(Parent, 'nobody', 'go')]).toEqual([false, false]);
  });

  scenario('a wait that times out fails the command at once, and a retry waits anew', async ({ expect, start }) => {
    let broken = true;
    const { bus, reaches, retry, result } = await start((step) =>
      step.waitFor('approved', { timeoutMs: broken ? 30 : 60_000 }),
    );
    expect(await reaches('failed')).toMatchObject({ attempts: 1, error: { code: 'KEELQ_WAIT_TIMEOUT' } });
    broken = false;
    await retry();
    await reaches('waiting');
    await bus.notify(Parent, 'p', 'approved', 'yes');
    expect(await result()).toBe('yes');
  });

  scenario('a waiting command keeps its id and its ordering key', async ({ expect, start }) => {
    const { bus, reaches } = await start((step, { id }) => id === 'p' && step.waitFor('go'), undefined, {
      dispatch: { orderingKey: 'k' },
    });
    await reaches('waiting');
    expect((await bus.dispatch(Parent(), { id: 'p' })).duplicate).toBe(true);
    await bus.dispatch(Parent(), { id: 'next', orderingKey: 'k' });
    expect((await bus.status(Parent, 'next')).state).toBe('blocked');
    await bus.notify(Parent, 'p', 'go');
    expect(await bus.result(Parent, 'next')).toBe(false);
  });

  scenario('one slot completes a tree across queues, with results in order', async ({ expect, start }) => {
    const leaves = [];
    const { result } = await start(
      async (step) => [await step.call('tree', Child('')), await step.callMany('none', [])],
      async (path, { step }) => {
        if (path.length === 3) return leaves.push(path) && path;
        const queue = path.length % 2 ? 'children' : 'default';
        return (
          await step.callMany(
            'below',
            range(3).map((n) => Child(path + n)),
            { queue },
          )
        ).join();
      },
      { worker: { concurrency: 1, queues: ['default', 'children'] } },
    );
    const expected = range(27).map((n) => n.toString(3).padStart(3, '0'));
    expect(await result()).toEqual([expected.join(), []]);
    expect(leaves.sort()).toEqual(expected);
  });

  scenario('children inherit metadata and tenant, and pass through dispatch hooks', async ({ expect, start }) => {
    const stamp = {
      dispatch(context, next) {
        context.metadata[context.name] = new Money(1);
        if (context.payload === 'secret') context.payload = 'masked';
        return next();
      },
    };
    const { result } = await start(
      (step) =>
        step.callMany('all', [Child('secret'), { command: Child('own'), options: { tenant: 'b', id: 'mine' } }]),
      (payload, { metadata, tenant, id }) => ({ payload, metadata, tenant, mine: id === 'mine' }),
      { middleware: [stamp], dispatch: { tenant: 'a' } },
    );
    const metadata = { parent: new Money(1), child: new Money(1), stepDepth: 1 };
    expect(await result()).toStrictEqual([
      { payload: 'masked', metadata, tenant: 'a', mine: false },
      { payload: 'own', metadata, tenant: 'b', mine: true },
    ]);
  });

  scenario(
    'an iterable that breaks half way is resumed, and each child runs once',
    async ({ expect, start, repository }) => {
      const ran = [];
      let walks = 0;
      async function* children() {
        walks += 1;
        for (const n of range(1200)) {
          if (n === 700 && walks === 1) throw new Error('cursor lost');
          yield Child(n);
        }
      }
      const { result, steps } = await start(
        async (step) => {
          const results = await step.callMany('all', children());
          await step.sleep('so that the results are read twice', 20);
          return results;
        },
        (n) => ran.push(n) && n * 2,
      );
      expect(await result()).toEqual(range(1200).map((n) => n * 2));
      expect({ walks, ran: ran.length }).toEqual({ walks: 2, ran: 1200 });
      expect((await steps())[0].children).toEqual({ total: 1200, spawned: 1200, ended: 1200, failed: 0 });
      const ids = new Set();
      for (let page = { cursor: undefined }, first = true; first || page.cursor; first = false) {
        page = await listChildren(repository, 'default', 'p', 'all', page.cursor);
        for (const { id } of page.children) ids.add(id);
      }
      expect(ids.size).toBe(1200);
    },
  );

  scenario('settled gives the outcome of each child, however it ended', async ({ expect, start, repository }) => {
    const later = (id) => ({ command: Child(id), options: { id, delayMs: 60_000 } });
    const { bus, result, children } = await start(
      async (step) => {
        const list = [
          Child('fine'),
          Child('bad'),
          later('cancelled'),
          later('deleted'),
          later('deleted'),
          Child('class'),
        ];
        const outcomes = await step.callMany('all', list, { settled: true });
        return outcomes.map(({ value, reason }) => value ?? `${reason.code} ${reason.message.split('"all" ')[1]}`);
      },
      (kind) => {
        if (kind === 'bad') throw new Error('no');
        return kind === 'class' ? new (class Odd {})() : kind;
      },
    );
    await until(async () => (await children('all'))[4]?.state === 'duplicate');
    expect((await bus.status(Child, 'deleted')).parent).toEqual({ queue: 'default', id: 'p' });
    await bus.cancel(Child, 'cancelled');
    await repository.inspector.apply('delete', 'children', ['deleted']);
    expect(await result()).toEqual([
      'fine',
      'KEELQ_CHILD_FAILED failed: no',
      'KEELQ_CHILD_FAILED was cancelled or deleted',
      'KEELQ_CHILD_FAILED was cancelled or deleted',
      'KEELQ_CHILD_FAILED was not dispatched, because its id is taken',
      expect.stringMatching(/^KEELQ_CHILD_FAILED has no result: .*Odd/),
    ]);
  });

  scenario('a failed child fails the call at once, and a retry repeats no finished work', async ({ expect, start }) => {
    const ran = [];
    const broken = new Set([1, 3]);
    const { bus, reaches, retry, result, children } = await start(
      (step) =>
        step.callMany(
          'all',
          range(5).map((n) => ({ command: Child(n), options: { id: `c${n}` } })),
        ),
      async (n, { step }) => {
        await step.run('charge', () => void ran.push(n));
        if (n === 4) await step.waitFor('go');
        return step.run('ship', () => (broken.has(n) ? Promise.reject(new PermanentError(`no ${n}`)) : n));
      },
    );
    expect((await reaches('failed')).error).toMatchObject({
      code: 'KEELQ_CHILD_FAILED',
      cause: { code: 'KEELQ_PERMANENT' },
    });
    await bus.notify(Child, 'c4', 'go');
    await until(async () => (await children('all')).every(({ state }) => state !== 'pending'));
    broken.delete(1);
    await retry();
    expect((await reaches('failed')).error.cause.message).toBe('no 3');
    broken.delete(3);
    await retry();
    expect(await result()).toEqual(range(5));
    expect(ran.sort()).toEqual(range(5));
  });

  scenario("a retry passes a cancelled child's own dedupe window, and no other's", async ({ expect, start }) => {
    let delayMs = 60_000;
    const { bus, reaches, retry } = await start(async (step) => {
      await step.call('first', Child(1), { id: 'c', dedupeMs: 60_000, delayMs });
      await step.call('second', Child(2), { id: 'c', dedupeMs: 60_000 });
    });
    await until(() => bus.cancel(Child, 'c'));
    await reaches('failed');
    delayMs = 0;
    for (const _ of range(2)) {
      await retry();
      expect((await reaches('failed')).error.message).toMatch(/"second" was not dispatched/);
    }
    expect(await bus.result(Child, 'c')).toBe(1);
  });

  scenario('cancelling a parent cancels its descendants', async ({ expect, start }) => {
    const { bus, reaches } = await start(
      (step) => step.call('down', Child(1), { id: 'c1' }),
      (depth, { step }) =>
        depth < 3 ? step.call('down', Child(depth + 1), { id: `c${depth + 1}` }) : step.waitFor('never'),
    );
    await until(async () => (await bus.status(Child, 'c3'))?.state === 'waiting');
    await bus.cancel(Parent, 'p');
    await reaches('cancelled');
    await until(async () => (await bus.status(Child, 'c3')).state === 'cancelled');
    expect((await bus.status(Child, 'c2')).state).toBe('cancelled');
  });

  scenario(
    'a debounced child that replaces the child of another parent gives both its result',
    async ({ expect, start }) => {
      const debounce = { key: 'k', waitMs: 60_000 };
      const { bus, reaches } = await start((step, { id }) =>
        step.call('one', Child(id), { debounce: id === 'p' ? debounce : { ...debounce, waitMs: 0 } }),
      );
      await reaches('waiting');
      await bus.dispatch(Parent(), { id: 'later' });
      expect(await bus.result(Parent, 'later')).toBe('later');
      expect(await bus.result(Parent, 'p')).toBe('later');
    },
  );

  scenario("a child with its parent's ordering key is refused", async ({ expect, start }) => {
    const { reaches } = await start((step) => step.call('stuck', Parent(), { orderingKey: 'k' }), undefined, {
      dispatch: { orderingKey: 'k' },
    });
    expect((await reaches('failed')).error.message).toContain('each would wait for the other');
  });

  scenario("so is one with its parent's name and debounce key", async ({ expect, start }) => {
    const debounce = { key: 'k', waitMs: 0 };
    const { result } = await start(
      (step) => step.call('down', Child('top'), { debounce }),
      (level, { step }) =>
        level === 'top' && step.call('stuck', Child('leaf'), { debounce }).catch(({ message }) => message),
    );
    expect(await result()).toContain('each would wait for the other');
  });

  scenario("so is a grandchild with that key, unless it is another queue's", async ({ expect, start }) => {
    const { result } = await start(
      (step, { id }) => (id === 'p' ? step.call('down', Child('top')) : 'ran'),
      async (level, { step }) => {
        if (level !== 'top') return 'ran';
        const elsewhere = await step.call('elsewhere', Child('leaf'), { orderingKey: 'k' });
        return [elsewhere, await step.call('stuck', Parent(), { orderingKey: 'k' }).catch(({ message }) => message)];
      },
      { dispatch: { orderingKey: 'k' } },
    );
    expect(await result()).toEqual(['ran', expect.stringContaining('each would wait for the other')]);
  });
}

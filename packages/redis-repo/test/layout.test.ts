import { createCommandBus, defineCommand, handle, PermanentError, runPending } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';
import { createResilientClient } from '@keelq/resilient-client';
import { startRedis, until } from '@keelq/testkit';
import { createClient } from 'redis';
import { afterAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';

const server = await startRedis();
afterAll(() => server.close());
beforeEach(() => server.call('FLUSHALL'));

const Job = defineCommand('job');
const range = (count) => Array.from({ length: count }, (_, index) => index);
const keys = async () => (await server.call('KEYS', '*')).sort();
const fields = async (key) => (await server.call('HKEYS', key)).sort();

function open(options = {}) {
  const repository = createRedisRepository({ url: server.url, ...options });
  onTestFinished(() => repository.close());
  return repository;
}

/** How often the server ran each command, within scripts too, while `action` did. */
async function callsDuring(action) {
  await server.call('CONFIG', 'RESETSTAT');
  await action();
  const rows = (await server.call('INFO', 'commandstats')).matchAll(/cmdstat_(\w+):calls=(\d+)/g);
  return Object.fromEntries([...rows].map(([, name, calls]) => [name, Number(calls)]));
}

describe('the keys', () => {
  test('are two hashes and a few indexes, however many commands there are and whatever they use', async () => {
    const repository = open();
    const bus = createCommandBus({ repository });
    const dispatch = async (from, count) => {
      const options = (n) =>
        [{}, { priority: n }, { delayMs: 60_000 + n }, { orderingKey: `key-${n}` }, { dedupeMs: 60_000 }][n % 5];
      await bus.dispatchMany(
        range(count).map((n) => ({ command: Job(n), options: { id: `id-${from + n}`, ...options(n) } })),
      );
      await repository.markAsFailed(`id-${from}`);
    };
    await dispatch(0, 500);
    await dispatch(500, 500);
    const few = await keys();
    await dispatch(1000, 2000);
    expect(await keys()).toEqual(few);
    expect([await server.call('HLEN', 'command:pending'), await fields('command:failed')]).toEqual([
      2997,
      ['id-0', 'id-1000', 'id-500'],
    ]);
    expect(few.filter((key) => !/^command:[a-zA-Z]+$/.test(key))).toEqual([]);
    expect(await Promise.all(few.map((key) => server.call('TTL', key)))).toEqual(few.map(() => -1));
  });

  test('follow the prefix, and a named queue has its own under a hash tag', async () => {
    const repository = open({ prefix: 'app' });
    await repository.store('a', Job(1));
    await repository.store('b', { ...Job(1), queue: 'mail' });
    expect([await fields('app:pending'), await fields('app:{mail}:pending')]).toEqual([['a'], ['b']]);
    expect((await keys()).filter((key) => !key.startsWith('app:'))).toEqual([]);
    expect((await open().getPendingCommands()).size).toBe(0);
  });

  test.each([createClient, createResilientClient])("start with the client's keyPrefix (%o)", async (create) => {
    const client = create({ url: server.url, keyPrefix: 'app:' });
    onTestFinished(() => client.isOpen && client.destroy());
    const bus = createCommandBus({ repository: open({ url: undefined, client }), handlers: [handle(Job, () => {})] });
    const { id } = await bus.dispatch(Job(1));
    expect(await fields('app:command:pending')).toEqual([id]);
    expect(await runPending(bus)).toMatchObject([{ type: 'succeeded', id }]);
    expect((await keys()).filter((key) => !key.startsWith('app:command:'))).toEqual([]);
  });

  test('hold nothing of a finished command', async () => {
    const repository = open();
    const Retried = defineCommand('retried', { backoff: 0 });
    const bus = createCommandBus({
      repository,
      handlers: [handle(Retried, (_, { attempt }) => attempt > 1 || JSON.parse(''))],
    });
    const options = (n) => ({ priority: (n % 3) - 1, orderingKey: n % 2 ? `key-${n % 7}` : undefined });
    await bus.dispatchMany(range(200).map((n) => ({ command: Retried('x'.repeat(n * 30)), options: options(n) })));
    expect(await runPending(bus)).toHaveLength(400);
    await repository.close();
    expect((await keys()).filter((key) => !/:(meta|history|activity)$/.test(key))).toEqual([]);
  });
});

test('a queue that is in use is not checked against its server again', async () => {
  const { inspector } = open();
  await inspector.setPaused('default', true);
  expect(await callsDuring(() => inspector.setPaused('default', false))).not.toHaveProperty('info');
});

describe('markAsFailed', () => {
  test('moves a command in one step: no reader finds it in both hashes or in neither', async () => {
    const repository = open();
    await Promise.all(range(100).map((n) => repository.store(`id-${n}`, Job(n))));
    const sizes = "return { redis.call('HLEN', KEYS[1]), redis.call('HLEN', KEYS[2]) }";
    const totals = new Set();
    for (const n of range(100)) {
      const [, ...reads] = await Promise.all([
        repository.markAsFailed(`id-${n}`, new Error('boom')),
        ...range(5).map(() => server.call('EVAL', sizes, 2, 'command:pending', 'command:failed')),
      ]);
      for (const [pending, failed] of reads) totals.add(pending + failed);
    }
    expect([...totals, await server.call('EXISTS', 'command:pending')]).toEqual([100, 0]);
    expect(await repository.inspector.find('default', 'id-7')).toMatchObject({
      payload: 7,
      error: { message: 'boom' },
    });
  });

  test('is one script call', async () => {
    const repository = open();
    for (const id of 'ab') await repository.store(id, Job(1));
    await repository.markAsFailed('a');
    const { evalsha = 0, eval: uncached = 0 } = await callsDuring(() => repository.markAsFailed('b'));
    expect(evalsha + uncached).toBe(1);
  });

  test('of an unknown id creates no key, nor does markAsDone', async () => {
    const repository = open();
    await repository.markAsFailed('unknown', new Error('boom'));
    await repository.markAsDone('unknown');
    expect(await keys()).toEqual([]);
  });

  test('racing markAsDone from another connection leaves each command done or failed', async () => {
    const [first, second] = [open(), open()];
    const ids = range(100).map((n) => `id-${n}`);
    await Promise.all([...ids.map((id) => first.store(id, Job(id))), second.writer.ping()]);
    const calls = [(id) => first.markAsDone(id), (id) => second.markAsFailed(id)];
    await Promise.all(ids.flatMap((id) => calls.reverse().map((call) => call(id))));
    const failed = await fields('command:failed');
    const { commands } = await first.inspector.list({ queue: 'default', state: 'failed', limit: 100 });
    expect(commands.map(({ id }) => id).sort()).toEqual(failed);
    expect((await first.inspector.status('default')).counts).toMatchObject({ ready: 0, failed: failed.length });
    expect(await fields('command:pending')).toEqual([]);
  });
});

describe('a corrupt value', () => {
  const VALUES = [
    ['another format', '{"name":"job"}'],
    ['nothing', ''],
    ['bytes that are not text', Buffer.from([0xff, 0, 0xfe])],
    ['a record cut short', 'k1\t1\t\t\t'],
    ['a record with a broken payload', 'k1\t1\t\t\t\t\t\t\t\tjob\t\t{"a":'],
  ];

  test.each(VALUES)('(%s) is skipped and reported by the list, and is an error when looked up', async (_, value) => {
    const reported = [];
    const repository = open({ onCorrupt: (error) => reported.push(error) });
    for (const id of ['good', 'bad']) await repository.store(id, Job(1));
    await server.call('HSET', 'command:pending', 'bad', value);
    const error = { name: 'CorruptCommandError', code: 'KEELQ_CORRUPT_COMMAND', id: 'bad' };
    expect([...(await repository.getPendingCommands()).keys()]).toEqual(['good']);
    expect(reported).toMatchObject([error]);
    await expect(repository.findPendingCommand('bad')).rejects.toMatchObject(error);
    await repository.markAsFailed('bad');
    expect((await server.callBuffer('HGET', 'command:failed', 'bad')).includes(Buffer.from(value).subarray(-5))).toBe(
      true,
    );
    expect((await repository.inspector.status('default')).counts).toMatchObject({ ready: 1, failed: 1 });
  });

  test('is a process warning when nobody listens', async () => {
    const warning = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
    onTestFinished(() => warning.mockRestore());
    await server.call('HSET', 'command:pending', 'bad', 'junk');
    await open().getPendingCommands();
    expect(warning.mock.calls).toMatchObject([[expect.stringContaining('"bad"'), { code: 'KEELQ_CORRUPT_COMMAND' }]]);
  });

  test('at the head of an ordering key is failed with its bytes, and the next one goes', async () => {
    const repository = open();
    const bus = createCommandBus({ repository, handlers: [handle(Job, () => Promise.reject(new PermanentError()))] });
    const receipts = await bus.dispatchMany(range(VALUES.length + 1).map(Job), { orderingKey: 'k' });
    for (const [index, [, value]] of VALUES.entries())
      await server.call('HSET', 'command:pending', receipts[index].id, value);
    const codes = (await runPending(bus)).map(({ error }) => error.code);
    expect(codes).toEqual([...VALUES.map(() => 'KEELQ_CORRUPT_COMMAND'), 'KEELQ_PERMANENT']);
    for (const [index, [, value]] of VALUES.entries()) {
      expect((await repository.inspector.find('default', receipts[index].id)).bytes).toEqual(Buffer.from(value));
    }
  });
});

describe('getPendingCommands', () => {
  const store = (repository, count) =>
    Promise.all(range(count).map((n) => repository.store(`id-${n}`, Job('x'.repeat(100)))));

  test('reads 1,200 commands in pages of HSCAN, and never a whole hash or the keyspace', async () => {
    const repository = open();
    await store(repository, 1200);
    const calls = await callsDuring(async () => expect((await repository.getPendingCommands()).size).toBe(1200));
    expect(calls.hscan).toBe(3);
    expect(['hgetall', 'hvals', 'hkeys', 'keys', 'scan'].filter((name) => calls[name])).toEqual([]);
  });

  test('misses no command that stays while others are finished', async () => {
    const repository = open();
    await store(repository, 3000);
    const ids = range(3000).map((n) => `id-${n}`);
    const removal = repository.inspector.apply('delete', 'default', ids.slice(0, 2900));
    await until(async () => {
      const pending = await repository.getPendingCommands();
      expect(ids.slice(2900).filter((id) => !pending.has(id))).toEqual([]);
      return pending.size === 100;
    });
    await removal;
  });
});

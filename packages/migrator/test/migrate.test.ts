import { defineCodec, defineCommand, handle, PermanentError } from '@keelq/core';
import { createDecoder, findLeftovers, migrate } from '@keelq/migrator';
import { createResilientClient } from '@keelq/resilient-client';
import { startRedis } from '@keelq/testkit';
import { afterAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { drain, json, open, range, seed, snapshot } from './backlog.js';
import fixtures from './fixtures/php-values.json' with { type: 'json' };

const server = await startRedis();
const { url } = server;
afterAll(() => server.close());
beforeEach(() => server.call('FLUSHALL'));

const php = (name) => Buffer.from(fixtures.values[name], 'base64');
const find = (id, queue = 'default') => open(url).inspector.find(queue, id);
const oldKeys = async () => (await server.call('KEYS', 'command:*ed:*')).concat(await server.call('KEYS', '*ing:*'));

test('keys and foreign fields move, keep their bytes and run; all else is left alone', async () => {
  await server.call('SET', 'command:pending:php', php('integers'), 'EX', '1000');
  await server.call('MSET', 'command:pending:a:b', json(1), 'command:failed:f', json(2));
  await server.call('MSET', 'command:pendingx', 'x', 'command:pailed:1', 'x', 'cache:1', 'x');
  await server.call('RPUSH', 'command:pending:list', 'x');
  await server.call('HSET', 'command:pending', 'field', json(3));
  await server.call('HSET', 'command:failed', 'failed-field', json(4));
  expect(await findLeftovers({ url })).toEqual({ oldKeys: 3, foreignFields: 2, unreadable: 0, complete: true });

  const options = { url, rename: { 'App\\Job': 'work' } };
  const before = await snapshot(server);
  const preview = await migrate({ ...options, dryRun: true });
  expect(await snapshot(server)).toEqual(before);
  const progress = [];
  const report = await migrate({ ...options, onProgress: (step) => progress.push(step) });

  expect(report).toMatchObject({ moved: 5, skipped: 1, unreadable: 0, unrelated: 5, queues: { default: 5 } });
  expect(report).toMatchObject({ movedTo: { pending: 3, failed: 2 }, skippedBecause: { otherType: 1 } });
  expect(preview).toEqual({ ...report, dryRun: true });
  expect(progress.at(-1)).toEqual({ moved: 5, skipped: 1, unreadable: 0, scanned: 11, total: 11 });
  expect(await findLeftovers({ url })).toEqual({ oldKeys: 0, foreignFields: 0, unreadable: 0, complete: true });
  expect(await server.call('EXISTS', 'command:pendingx', 'command:pailed:1', 'cache:1', 'command:pending:list')).toBe(
    4,
  );
  expect(await server.call('EXISTS', 'command:notes')).toBe(0);
  expect((await find('php')).bytes).toEqual(php('integers'));
  expect(await find('f')).toMatchObject({ state: 'failed', payload: 2, error: { name: 'FailedBeforeMigration' } });
  expect(await migrate(options)).toMatchObject({ moved: 0, skipped: 1 });

  expect(await open(url).inspector.apply('retry', 'default', ['f', 'failed-field'])).toBe(2);
  const runs = (await drain(url)).map(({ id, payload }) => [id, payload.max ?? payload]);
  expect(runs.sort()).toEqual([
    ['a:b', 1],
    ['f', 2],
    ['failed-field', 4],
    ['field', 3],
    ['php', 2n ** 63n - 1n],
  ]);
});

test('an unreadable value is parked with its bytes and the reason, until a decode can read it', async () => {
  const binary = Buffer.from([0x80, 0, 9, 0xff]);
  await server.call('MSET', 'command:pending:date', php('microseconds'), 'command:failed:binary', binary);
  await server.call('MSET', 'command:pending:empty', '', 'command:pending:proto', json({ ['__proto__']: 1 }));
  await server.call('HSET', 'command:pending', 'field', binary);
  const exact = { url, decode: createDecoder({ phpDates: 'exact' }) };
  const report = await migrate(exact);
  expect(report).toMatchObject({ moved: 0, unreadable: 5 });
  expect(report.problems).toContainEqual({ id: 'date', reason: expect.stringContaining('microseconds') });
  expect(await find('field')).toMatchObject({ state: 'failed', name: '', bytes: binary });
  expect((await find('date')).error.message).toMatch(/microseconds/);
  expect(await migrate(exact)).toMatchObject({ moved: 0, skipped: 0, unreadable: 0 });
  expect(await findLeftovers({ url })).toMatchObject({ foreignFields: 0, unreadable: 5 });

  const Mail = defineCommand('mail', { queue: 'mail' });
  const decode = async (bytes, { id }) => {
    if (id === 'date') return createDecoder({ phpDates: 'truncate' })(bytes);
    if (bytes[0] === 0x80) return id === 'field' ? Mail([...bytes]) : { name: 'work', payload: [...bytes] };
    if (id === 'empty') throw new Error('Not mine');
  };
  expect(await migrate({ url, decode })).toMatchObject({ moved: 3, unreadable: 0, truncatedDates: 1 });
  expect(await findLeftovers({ url })).toMatchObject({ unreadable: 2 });
  expect(await find('date')).toMatchObject({ state: 'ready', payload: { at: new Date('2030-01-02T03:04:05.678Z') } });
  expect(await find('binary')).toMatchObject({ state: 'failed', payload: [...binary], bytes: binary });
  expect(await find('field', 'mail')).toMatchObject({ state: 'ready', payload: [...binary] });
  const groups = await open(url).inspector.failureGroups('default');
  expect(groups.map(({ name, count }) => `${name} ${count}`).sort()).toEqual([' 1', ' 1', 'work 1']);
});

test('by default a PHP date with microseconds becomes a Date, and is counted', async () => {
  await server.call('MSET', 'command:pending:now', php('microseconds'), 'command:pending:whole', php('subclasses'));
  expect(await migrate({ url, rename: { 'App\\Job': 'work' } })).toMatchObject({ moved: 2, truncatedDates: 1 });
  const payloads = Object.fromEntries((await drain(url)).map(({ id, payload }) => [id, payload]));
  expect(payloads.now).toEqual({ at: new Date('2030-01-02T03:04:05.678Z') });
  expect(payloads.whole.localized).toEqual(new Date('2030-01-02T03:04:05Z'));
});

test.each(['default', 'mail'])('a command in both old layouts runs once, in queue %s', async (queue) => {
  await seed(server, range(4));
  await server.call('HSET', 'command:pending', '0', json(0), '1', json(1), '2', json('another command'));
  await server.call('HSET', 'command:failed', '9', json(9));
  await seed(server, [9], 'failed');
  const options = { url, handlers: [handle(defineCommand('work', { queue }), () => {})] };
  expect(await migrate({ ...options, dryRun: true })).toMatchObject({ skippedBecause: { duplicate: 3 }, unrelated: 2 });

  // A worker finishes all the fields' commands before the first key is moved.
  let early = [];
  const decode = async (bytes) => {
    if (`${bytes}` === json(3)) early = await drain(url, { queue });
  };
  const report = await migrate({ ...options, decode });
  expect(report).toMatchObject({ moved: 6, skipped: 3, skippedBecause: { duplicate: 3 }, unrelated: 2 });
  const payloads = (runs) => runs.map(({ payload }) => payload).sort();
  expect(payloads(early)).toEqual([0, 1, 'another command']);
  expect(payloads(await drain(url, { queue }))).toEqual([2, 3]);
  expect(await oldKeys()).toEqual([]);
});

test('a dry run with handlers counts every command that has none, and lists the first groups', async () => {
  await server.call('MSET', ...range(30).flatMap((n) => [`command:pending:${n}`, json(n, `name ${n}`)]));
  const handlers = [handle(defineCommand('name 0'), () => {})];
  const { wouldNotRun } = await migrate({ url, handlers, dryRun: true });
  expect(wouldNotRun).toMatchObject({ noHandler: 29, invalid: 0, groups: { length: 20 } });
});

test("codecs carry the classes that a decode returns, also to a dry run's schema", async () => {
  class Money {
    cents = 0;
  }
  const toMoney = (cents) => Object.assign(new Money(), { cents });
  const codecs = [defineCodec('Money', Money, { encode: ({ cents }) => cents, decode: toMoney })];
  const handlers = [handle(defineCommand('pay', { schema: z.instanceof(Money) }), () => {})];
  const options = { url, handlers, decode: (bytes) => ({ name: 'pay', payload: toMoney(Number(bytes)) }) };
  await server.call('SET', 'command:pending:1', '250');
  expect(await migrate({ ...options, dryRun: true })).toMatchObject({ unreadable: 1 });
  expect(await migrate({ ...options, codecs, dryRun: true })).toMatchObject({ moved: 1, wouldNotRun: { invalid: 0 } });
  await migrate({ ...options, codecs });
  expect((await find('1')).payload).toMatchObject({ codec: 'Money', value: 250 });
});

test('a date with microseconds reaches its handler whole, as text, beside JSON values', async () => {
  await server.call('MSET', 'command:pending:date', php('microseconds'), 'command:pending:json', json(1));
  const report = await migrate({ url, decode: createDecoder({ phpDates: 'text' }), rename: { 'App\\Job': 'work' } });
  expect(report).toMatchObject({ moved: 2, unreadable: 0 });
  expect(await drain(url)).toContainEqual(expect.objectContaining({ payload: { at: '2030-01-02T03:04:05.678901Z' } }));
});

test("a command goes to its handler's queue", async () => {
  await server.call('MSET', 'command:pending:1', json(1, 'Old'), 'command:pending:2', json(2));
  await server.call('HSET', 'command:pending', '3', json(3, 'Old'));
  const handlers = [handle(defineCommand('mail', { queue: 'mail' }), () => {})];
  const report = await migrate({ url, handlers, rename: (name) => (name === 'Old' ? 'mail' : undefined) });
  expect(report.queues).toEqual({ mail: 2, default: 1 });
  expect(await open(url).inspector.queues()).toEqual(['default', 'mail']);
  expect(await server.call('HKEYS', 'command:pending')).toEqual(['2']);
  expect((await drain(url, { names: ['mail'], queue: 'mail' })).map(({ id }) => id)).toEqual(['3', '1']);
});

test('a field is never overwritten: a copy of it is dropped, and another command waits for the id', async () => {
  await seed(server, [1, 2]);
  await migrate({ url });
  const stored = async () => (await snapshot(server)).find(([key]) => key === 'command:pending');
  const held = await stored();
  await server.call('MSET', 'command:pending:1', json(1), 'command:pending:2', json('other'));
  const report = await migrate({ url });
  expect(report).toMatchObject({ moved: 0, skippedBecause: { duplicate: 1, conflict: 1 }, problems: [{ id: '2' }] });
  expect(await stored()).toEqual(held);
  expect(await oldKeys()).toEqual(['command:pending:2']);
  expect(await drain(url)).toHaveLength(2);
  await migrate({ url });
  expect(await drain(url)).toMatchObject([{ id: '2', payload: 'other' }]);
});

test.each([
  ['key', () => server.call('SET', 'command:pending:1', json('new'))],
  ['field', () => server.call('HSET', 'command:pending', '1', json('new'))],
])("a %s with a failed command's id neither replaces that command nor overwrites it by failing", async (_, write) => {
  await seed(server, [1], 'failed');
  await migrate({ url });
  await write();
  expect(await migrate({ url })).toMatchObject({ moved: 1, skipped: 0 });
  const { inspector } = open(url);
  const [id] = await server.call('HKEYS', 'command:pending');
  expect(id).toMatch(/^1~[0-9a-f]{32}$/);
  await drain(url, { error: new PermanentError('It fails') });
  expect(await inspector.find('default', '1')).toMatchObject({ state: 'failed', payload: 1 });
  expect(await inspector.find('default', id)).toMatchObject({ state: 'failed', payload: 'new' });
});

test('a failed key with the id of a pending command gets an id of its own', async () => {
  await open(url).store('1', { name: 'work', payload: 'waiting' });
  await seed(server, [1], 'failed');
  expect(await migrate({ url })).toMatchObject({ movedTo: { failed: 1 } });
  expect(await server.call('HKEYS', 'command:failed')).toEqual([expect.stringMatching(/^1~/)]);
  expect(await drain(url)).toMatchObject([{ id: '1', payload: 'waiting' }]);
});

test('ids of any bytes run and finish', async () => {
  const ids = [[], [0xff], [0xfe], 'x'.repeat(600), 'a\tb\n\0{}*', 'ü\ufffd'].map((id) => Buffer.from(id));
  for (const id of ids) await server.call('SET', Buffer.concat([Buffer.from('command:pending:'), id]), json(1));
  await server.call('HSET', 'command:pending', Buffer.of(0xfd), json(1));
  expect(await migrate({ url })).toMatchObject({ moved: 7, skipped: 0 });
  const ran = (await drain(url)).map(({ id }) => id);
  expect(new Set(ran).size).toBe(7);
  expect(ran).toEqual(expect.arrayContaining(['a\tb\n\0{}*', 'ü\ufffd']));
  expect(await server.call('KEYS', 'command:pending*')).toEqual([]);
});

test("a prefix's glob characters are only text, and a shared client stays open", async () => {
  const client = await createResilientClient({ url }).connect();
  onTestFinished(() => client.destroy());
  await server.call('MSET', 'a[b]*?\\ü:pending:1', json(1), 'abxyü:pending:2', json(2));
  expect(await migrate({ client, prefix: 'a[b]*?\\ü' })).toMatchObject({ moved: 1, unrelated: 1 });
  expect(await client.hKeys('a[b]*?\\ü:pending')).toEqual(['1']);
});

test('a value that changes or vanishes while it is being moved', async () => {
  await seed(server, [1, 2, 3]);
  await server.call('HSET', 'command:pending', '4', json(4), '5', json(5));
  let writes = 0;
  const meddle = {
    1: () => server.call('SET', 'command:pending:1', json('new')),
    2: () => server.call('DEL', 'command:pending:2'),
    3: () => server.call('SET', 'command:pending:3', json(`write ${++writes}`)),
    4: () => server.call('HSET', 'command:pending', '4', json('new')),
    5: () => server.call('HDEL', 'command:pending', '5'),
  };
  const report = await migrate({ url, decode: (_, { id }) => meddle[id]().then(() => undefined) });
  expect(report).toMatchObject({ moved: 2, skippedBecause: { vanished: 2, changed: 1 } });
  expect(await oldKeys()).toEqual(['command:pending:3']);
  expect((await drain(url)).map(({ payload }) => payload)).toEqual(['new', 'new']);
});

test('large values are read and moved a few at a time', async () => {
  for (const n of range(6)) await server.call('SET', `command:pending:${n}`, json(`${n}`.repeat(400_000)));
  const left = [];
  const decode = async () => void left.push((await oldKeys()).length);
  expect(await migrate({ url, decode })).toMatchObject({ moved: 6 });
  expect(left).toEqual([6, 6, 4, 4, 2, 2]);
  expect(await server.call('HLEN', 'command:heads')).toBe(6);
});

test('findLeftovers says when it has not seen everything', async () => {
  await server.call('EVAL', "for n = 1, 12000 do redis.call('HSET', KEYS[1], n, n) end", '1', 'command:pending');
  const { foreignFields, complete } = await findLeftovers({ url });
  expect(complete).toBe(false);
  expect(foreignFields).toBeGreaterThan(9000);
  expect(foreignFields).toBeLessThan(12_000);
});

test.each([
  [{ dryrun: true }, /no option "dryrun"/],
  [{ dryRun: 'false' }, /dryRun must be a boolean/],
  [{ decode: {} }, /decode must be a function/],
  [{ rename: new Map() }, /rename must be a plain object/],
  [{ rename: { a: '' } }, /rename\["a"\] must be/],
  [{ rename: () => 5 }, /What rename returns must be/],
  [{ handlers: [{}] }, /handlers must be/],
  [{ signal: AbortSignal.abort() }, /aborted/],
])('bad options are refused and nothing moves: %#', async (options, message) => {
  await seed(server, [1]);
  await expect(migrate({ url, ...options })).rejects.toThrow(message);
  expect(await server.call('KEYS', '*')).toEqual(['command:pending:1']);
});

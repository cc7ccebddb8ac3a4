import { randomUUID } from 'node:crypto';
import { inspect } from 'node:util';
import { runInNewContext } from 'node:vm';
import {
  createCommandBus,
  defineCodec,
  defineCommand,
  deserializeCommand,
  handle,
  serializeCommand,
} from '@keelq/core';
import { createTestBus } from '@keelq/core/testing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { setUp, until } from './setup.js';

class Money {
  #cents;
  constructor(cents) {
    this.#cents = cents;
  }
  get cents() {
    return this.#cents;
  }
}
const codecs = [defineCodec('Money', Money, { encode: ({ cents }) => cents, decode: (cents) => new Money(cents) })];

/** Dispatches and runs one command. Returns what was stored and what the handler got. */
async function send(schema, payload, middleware = []) {
  const Send = defineCommand('send', { schema });
  const got = [];
  const bus = createTestBus({ handlers: [handle(Send, (value) => void got.push(value))], codecs, middleware });
  await bus.dispatch(Send(payload));
  await bus.drain();
  expect(got).toHaveLength(1);
  return { stored: bus.dispatched()[0].payload, got: got[0], bus, Send };
}

describe('a field that the schema drops', () => {
  const email = z.object({ email: z.string() });
  const row = { email: 'a@b', hash: 'secret' };
  const kept = { email: 'a@b' };
  const lowerKeys = (value) =>
    Object.fromEntries(Object.entries(value).map(([key, item]) => [key.toLowerCase(), item]));
  class User {
    email = 'a@b';
    hash = 'secret';
    self = this;
  }
  class Document {
    _doc = row;
    get email() {
      return this._doc.email;
    }
  }

  /** As in decimal.js, each instance has a function among its fields. */
  class Decimal {
    constructor(value) {
      Object.assign(this, { constructor: Decimal, digits: String(value) });
    }
  }
  const toDecimal = z.any().transform((value) => new Decimal(value));
  const columns = (letter, value) =>
    Object.fromEntries(Array.from({ length: 190 }, (_, index) => [`${letter}${index}`, value]));

  test.each([
    ['at the top', email, row, kept, kept],
    ['in a list', z.array(email), [row, row], [kept, kept], [kept, kept]],
    ['in a Map', z.map(z.number(), email), new Map([[1, row]]), new Map([[1, kept]]), new Map([[1, kept]])],
    ['of a DTO', z.object({ user: email }), { user: new User() }, { user: kept }, { user: kept }],
    ['of an entity with getters', email, new Document(), kept, kept],
    ['of a renamed entity', email.transform((user) => user.email), new Document(), kept, 'a@b'],
    ["of another realm's object", email, runInNewContext('({ email: "a@b", hash: 1 })'), kept, kept],
    ['beside a transform', z.object({ n: z.number().transform((n) => n * 2) }), { n: 1, x: 1 }, { n: 1 }, { n: 2 }],
    ['beside a rename', email.transform((user) => ({ to: user.email })), row, kept, { to: 'a@b' }],
    ['under an asynchronous rename', email.transform(async (user) => [user.email]), row, kept, ['a@b']],
    [
      'beside a random default',
      email.extend({ id: z.string().default(randomUUID) }),
      row,
      kept,
      { ...kept, id: expect.any(String) },
    ],
    [
      'of an Error',
      z.object({ message: z.string() }),
      Object.assign(new Error('No'), row),
      { message: 'No' },
      { message: 'No' },
    ],
    [
      'beside a value that becomes an instance with only private fields',
      z.object({ prices: z.array(z.number().transform((cents) => new Money(cents))) }),
      { prices: [5], ...row },
      { prices: [5] },
      { prices: [expect.objectContaining({ cents: 5 })] },
    ],
    [
      'beside such an instance and a rename',
      z
        .object({ price: z.instanceof(Money), email: z.string() })
        .transform(({ price, email }) => ({ price, to: email })),
      { price: new Money(5), ...row },
      { price: expect.objectContaining({ cents: 5 }), ...kept },
      { price: expect.objectContaining({ cents: 5 }), to: 'a@b' },
    ],
    [
      'beside a string or a date that becomes an instance with a function in it',
      z.object({ price: toDecimal, at: toDecimal }),
      { price: '1.5', at: new Date(5), ...row },
      { price: '1.5', at: new Date(5) },
      { price: new Decimal('1.5'), at: new Decimal(new Date(5)) },
    ],
    [
      'that the schema read, among many that it converts',
      z.preprocess(lowerKeys, z.object(columns('c', z.coerce.number()))),
      { ...columns('C', '1'), EMAIL: 'a@b' },
      columns('C', '1'),
      columns('c', 1),
    ],
    [
      'that the schema read, beside a random default',
      z.array(z.preprocess(lowerKeys, email.extend({ id: z.string().default(randomUUID) }))),
      [{ EMAIL: 'a@b', HASH: 'x' }],
      [{ EMAIL: 'a@b', id: expect.any(String) }],
      [{ ...kept, id: expect.any(String) }],
    ],
    ['that the schema read', z.preprocess(lowerKeys, email), { EMAIL: 'a@b', HASH: 'x' }, { EMAIL: 'a@b' }, kept],
  ])('is not stored: %s', async (_, schema, payload, stored, got) => {
    const sent = await send(schema, payload);
    expect([sent.stored, sent.got]).toStrictEqual([stored, got]);
  });

  test.for([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12])(
    'is not stored if a default time changes after %i runs',
    async (runs) => {
      let count = 0;
      const defaults = {
        id: z.string().default(randomUUID),
        at: z.date().default(() => new Date(count++ < runs ? 1 : 2)),
      };
      const { stored, got } = await send(z.preprocess(lowerKeys, email.extend(defaults)), row);
      expect(stored).not.toHaveProperty('hash');
      expect(got).toMatchObject(kept);
    },
  );

  test('is ignored by assertDispatched', async () => {
    const { bus, Send } = await send(email, row);
    bus.assertDispatched(Send(row));
    bus.assertNotDispatched(Send({ email: 'other' }));
  });

  test('is never one that the output depends on', async () => {
    const optional = z.object({ cents: z.number().optional() });
    expect(
      (
        await send(
          optional.transform(({ cents }) => new Money(cents)),
          { cents: 5 },
        )
      ).got.cents,
    ).toBe(5);
    expect(
      (
        await send(
          z.any().transform((value) => Object.keys(value).length + value.a),
          { a: 1, b: 2 },
        )
      ).got,
    ).toBe(3);
    expect(
      (
        await send(
          z.custom((value) => value.a).transform((value) => () => value.b),
          { a: 1, b: 2 },
        )
      ).got(),
    ).toBe(2);
    const salted = optional.transform(({ cents }) => `${cents} ${randomUUID()}`);
    expect((await send(salted, { cents: 5 })).got).toMatch(/^5 /);
    const withId = z.preprocess(
      (value) => ({ id: `${value.shop} ${randomUUID()}`, ...value }),
      z.object({ id: z.string() }),
    );
    expect((await send(withId, { shop: 5 })).got.id).toMatch(/^5 /);
  });

  test("leaves the handler with the schema's output of the whole input", async () => {
    const item = z.object({ a: z.number().optional(), b: z.any().optional() });
    const schemas = [
      z.array(item),
      z.array(item.transform(({ a, b }) => ({ b: (a ?? 7) + 1, c: b }))),
      z.array(item).transform((items) => items.filter(({ a }) => a).reverse()),
    ];
    const fields = {
      a: fc.nat(2),
      b: fc.dictionary(fc.constantFrom('a', 'c'), fc.nat(2), { noNullPrototype: true }),
      secret: fc.nat(2),
    };
    const rows = fc.array(fc.record(fields, { requiredKeys: [], noNullPrototype: true }), { maxLength: 4 });
    const property = fc.asyncProperty(fc.constantFrom(...schemas), rows, async (schema, payload) => {
      const { stored, got } = await send(schema, payload);
      expect(got).toEqual(schema.parse(payload));
      expect(JSON.stringify(stored)).not.toContain('secret');
    });
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });
});

describe('codecs', () => {
  const Pay = defineCommand('pay', { schema: z.object({ sum: z.instanceof(Money) }) });

  test('carry a class through the payload, metadata, progress and result', async () => {
    const fee = (context, next) => Object.assign(context.metadata, { fee: new Money(1n) }) && next();
    const pay = handle(Pay, async ({ sum }, { id, metadata, progress }) => {
      progress(sum);
      await until(async () => (await find(id)).progress);
      return [new Money(sum.cents + metadata.fee.cents), inspect((await find(id)).progress)];
    });
    const { bus, start, find } = setUp([pay], { codecs, middleware: [{ dispatch: fee }] });
    await start();
    const [total, shown] = await bus.request(Pay({ sum: new Money(5n), extra: 1 }));
    expect([total.cents, shown]).toEqual([6n, "CodecValue { codec: 'Money', value: 5n }"]);
  });

  test('are not needed to move a command between repositories', async () => {
    const { bus, repository } = setUp([], { codecs });
    const { id } = await bus.dispatch(Pay({ sum: new Money(5n) }));
    const got = [];
    const other = setUp([handle(Pay, ({ sum }) => void got.push(sum.cents))], { codecs });
    await other.repository.store(id, deserializeCommand(id, serializeCommand(await repository.findPendingCommand(id))));
    await other.start();
    await other.seen('succeeded');
    expect(got).toEqual([5n]);
  });

  test('that are missing are named by the producer, the worker and the requester', async () => {
    const Quote = defineCommand('quote');
    const { bus, repository, start, events, find } = setUp([handle(Pay, () => {})]);
    await expect(bus.dispatch(Pay({ sum: new Money(5n) }))).rejects.toThrow(
      /sum: is an instance of Money.*defineCodec/,
    );
    const { id } = await createCommandBus({ repository, codecs }).dispatch(Pay({ sum: new Money(5n) }));
    const worker = await start();
    const missing = { code: 'KEELQ_NO_CODEC', message: expect.stringContaining('"Money"') };
    expect((await until(() => events.find((event) => event.error))).error).toMatchObject(missing);
    expect((await find(id)).payload.sum).toMatchObject({ codec: 'Money', value: 5n });
    await worker.stop();
    await setUp([handle(Quote, () => new Money(1n))], { repository, codecs }).start();
    await expect(bus.request(Quote())).rejects.toMatchObject(missing);
  });

  test('refuse bad settings', () => {
    expect(() => setUp([], { codecs: [...codecs, ...codecs] })).toThrow('Two codecs are named "Money"');
    expect(() => setUp([], { codecs: [Money] })).toThrow('what defineCodec returns');
    expect(() => defineCodec('Money', Money, { encode: String })).toThrow('decode of the codec "Money"');
    expect(() => defineCodec('Any', Object, { encode: String, decode: String })).toThrow('a class other than');
  });

  test('are built in for errors', async () => {
    const cause = new AggregateError([runInNewContext('new RangeError("far")')], 'all');
    const error = Object.assign(new TypeError('bad', { cause }), { code: 'E1', socket: { password: 'x' } });
    const { got } = await send(undefined, error);
    expect(got).toBeInstanceOf(TypeError);
    expect([got.message, got.stack, { ...got }]).toEqual(['bad', error.stack, { code: 'E1' }]);
    expect(got.cause.errors[0]).toBeInstanceOf(RangeError);
    error.cause = error;
    await expect(send(undefined, error)).rejects.toThrow('cause: leads back');
  });
});

test('a copy of a command is validated, and keeps its new queue', async () => {
  const Mail = defineCommand('mail', { schema: z.object({ to: z.email() }) });
  const bus = createTestBus();
  for (const copy of [{ ...Mail({ to: 'x' }), queue: 'bulk' }, structuredClone(Mail({ to: 'x' }))]) {
    await expect(bus.dispatch(copy)).rejects.toMatchObject({ code: 'KEELQ_INVALID_PAYLOAD' });
  }
  await bus.dispatch({ ...Mail({ to: 'a@example.com', hash: 'x' }), queue: 'bulk' });
  expect(bus.dispatched().map(({ queue, payload }) => [queue, payload])).toEqual([['bulk', { to: 'a@example.com' }]]);
});

test('middleware that replaces the payload takes effect, within the schema', async () => {
  const replace = (change) => (context, next) => Object.assign(context, { payload: change(context.payload) }) && next();
  const middleware = [{ dispatch: replace((n) => n + 1), execute: replace((n) => n * 10) }];
  expect(await send(z.number(), 1, middleware)).toMatchObject({ stored: 2, got: 20 });
  await expect(send(z.number().max(1), 1, middleware)).rejects.toMatchObject({ code: 'KEELQ_INVALID_PAYLOAD' });
  const Echo = defineCommand('echo', { schema: z.number().max(2) });
  const bus = createTestBus({ handlers: [handle(Echo, (n) => n)], middleware });
  expect(await bus.execute(Echo(1))).toBe(20);
  await expect(bus.execute(Echo(2))).rejects.toMatchObject({ code: 'KEELQ_INVALID_PAYLOAD' });
});

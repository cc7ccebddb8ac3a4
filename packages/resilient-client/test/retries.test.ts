import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { mayHaveRun, NotRunError, OutcomeUnknownError, runCommand } from '@keelq/resilient-client';
import { type RedisServer, startRedis, until } from '@keelq/testkit';
import fc from 'fast-check';
import { defineScript, ErrorReply, RESP_TYPES } from 'redis';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { behindProxy, callsOf, clientFor, closing, failure, range, SHORT_TIMEOUT_MS } from './setup.js';

describe.each([
  ['plain', {}],
  ['TLS', { tls: true, password: 'hunter2' }],
])('over %s', (_name, serverOptions) => {
  let server: RedisServer;
  beforeAll(async () => {
    server = await startRedis(serverOptions);
  });
  afterAll(() => server.close());

  test('repeats a safe command whose reply or request was lost, and reports it without arguments', async () => {
    const { proxy, client, retries } = await behindProxy(server);
    proxy.cutReply('secret-key');
    proxy.cutRequest('secret-key');
    expect(await client.set('secret-key', 'v')).toBe('OK');
    expect(retries).toEqual([
      { command: 'SET', attempt: 1, delayMs: expect.any(Number), error: expect.any(Error) },
      { command: 'SET', attempt: 2, delayMs: expect.any(Number), error: expect.any(Error) },
    ]);
    expect(JSON.stringify(retries.map((event) => [event, event.error.stack]))).not.toMatch(/secret-key|hunter2/);
  });

  test('never duplicates INCR: 20 cut replies give 20 unknown outcomes', async () => {
    const { proxy, client, giveUps } = await behindProxy(server);
    proxy.cutEvery(5, 'INCR');
    const errors = [];
    for (const _ of range(100)) await client.incr('n').catch((error) => errors.push(error));
    expect(await server.call('GET', 'n')).toBe('100');
    expect(errors).toHaveLength(20);
    expect(errors.every((error) => error instanceof OutcomeUnknownError && mayHaveRun(error))).toBe(true);
    expect(giveUps[0]).toEqual({ command: 'INCR', attempts: 1, error: errors[0].cause });
  });

  test.each([
    ['SET NX', (client) => client.set('k', 'v', { condition: 'NX' })],
    ['EVAL', (client) => client.eval("return redis.call('SET', 'k', 'v')")],
    ['MULTI', (client) => client.multi().set('k', 'v').exec()],
    ['an unknown command', (client) => client.sendCommand(['FROBNICATE', 'k'])],
  ])('does not repeat %s', async (_command, act) => {
    const { proxy, client, retries } = await behindProxy(server);
    proxy.cutReply(/NX|EVAL|EXEC|FROB/);
    expect(await failure(act(client))).toMatchObject({ code: 'OUTCOME_UNKNOWN', cause: expect.any(Error) });
    expect(retries).toEqual([]);
  });

  test.each([
    ['LRANGE a 0 -1, DEL a', ['OUTCOME_UNKNOWN', 0]],
    ['SUNIONSTORE b s, DEL s', ['OUTCOME_UNKNOWN', 0]],
    ['GET n, SET n 2', ['OUTCOME_UNKNOWN', 'OK']],
    ['MGET x n, INCR n', ['OUTCOME_UNKNOWN', 'OUTCOME_UNKNOWN']],
    ['GET n, INCR x', ['1', 'OUTCOME_UNKNOWN']],
    ['LRANGE a 0 -1, SET 0 a', [['item'], 'OK']],
    ['SMEMBERS s, SUNIONSTORE b s', [['item'], 1]],
    ['SET n 2, GET n, SET n 3, GET n', ['OK', '2', 'OK', '3']],
  ])('never lets a repeat see a later write: %s', async (script, expected) => {
    const { proxy, client } = await behindProxy(server);
    await Promise.all([client.rPush('a', 'item'), client.sAdd('s', 'item'), client.set('n', '1')]);
    const commands = script.split(', ').map((command) => command.split(' '));
    proxy.cutReply(commands[0][0]);
    const replies = commands.map((args) => client.sendCommand(args).catch(({ code }) => code));
    expect(await Promise.all(replies)).toEqual(expected);
  });

  test('replaces a silent socket and a silent handshake', async () => {
    const { proxy, client, retries } = await behindProxy(server, { replyTimeoutMs: SHORT_TIMEOUT_MS, retryLimit: 20 });
    proxy.blackhole();
    const [safe, unsafe] = [client.set('k', 'v'), failure(client.incr('n'))];
    expect(await unsafe).toMatchObject({ code: 'OUTCOME_UNKNOWN', cause: { code: 'NO_REPLY' } });
    expect(client.isReady).toBe(false);
    await until(() => retries.length >= 2);
    await proxy.heal();
    expect(await safe).toBe('OK');
    expect(retries.slice(0, 2).map(({ error }) => error.code)).toEqual(['NO_REPLY', 'NO_REPLY']);
  });

  test('a first copy that arrives after its retry cannot undo a later write', async () => {
    const { proxy, client } = await behindProxy(server);
    const held = proxy.holdRequest('first');
    await client.set('k', 'first');
    await client.set('k', 'second');
    await (await held).release();
    expect(await server.call('GET', 'k')).toBe('second');
  });
});

describe('retries', () => {
  let server: RedisServer;
  beforeAll(async () => {
    server = await startRedis();
  });
  afterAll(() => server.close());

  test('double their delay, and end with the last error as the cause', async () => {
    const { proxy, client, retries, giveUps } = await behindProxy(server, { retryLimit: 3, retryDelayMs: 20 });
    proxy.cutEvery(1, 'GET');
    const error = await failure(client.get('k'));
    expect(retries.map(({ attempt, delayMs }) => [attempt, Math.floor(delayMs / (10 * 2 ** attempt))])).toEqual([
      [1, 1],
      [2, 1],
      [3, 1],
    ]);
    expect(giveUps).toEqual([{ command: 'GET', attempts: 4, error: error.cause }]);
    expect(proxy.cuts).toBe(4);
  });

  test('are off with a limit of 0, and the client still reconnects', async () => {
    const { proxy, client } = await behindProxy(server, { retryLimit: 0 });
    proxy.cutReply('GET');
    expect(await failure(client.get('k'))).toBeInstanceOf(OutcomeUnknownError);
    expect(await client.get('k')).toBe(null);
  });

  test('keep the order of calls, and run no unsafe one twice, wherever the cuts fall', async () => {
    const { proxy, client } = await behindProxy(server, { retryLimit: 10, retryDelayMs: 0 });
    const step = fc.record({ fault: fc.constantFrom('', '', '', 'cutReply', 'cutRequest'), pause: fc.boolean() });
    const property = fc.asyncProperty(fc.array(step, { minLength: 2, maxLength: 8 }), async (steps) => {
      await server.call('FLUSHALL');
      const sets = [];
      const pushes = [];
      for (const [index, { fault, pause }] of steps.entries()) {
        if (fault) proxy[fault](`value-${index}`);
        sets.push(client.set('k', `value-${index}`));
        pushes.push(
          client.rPush('list', String(index)).then(
            () => 'ran',
            (error) => (mayHaveRun(error) ? 'unknown' : 'not run'),
          ),
        );
        if (pause) await new Promise(setImmediate);
      }
      await Promise.all(sets);
      const outcomes = await Promise.all(pushes);
      expect(await client.get('k')).toBe(`value-${steps.length - 1}`);
      const list = await client.lRange('list', 0, -1);
      expect(list).toEqual([...new Set(list)].sort());
      for (const [index, outcome] of outcomes.entries()) {
        if (outcome !== 'unknown') expect(list.includes(String(index))).toBe(outcome === 'ran');
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test('send any command that was queued but not yet written when the socket died', async () => {
    const doomed = closing(await startRedis());
    const client = await clientFor({ url: doomed.url, retryLimit: 1000 }).connect();
    doomed.freeze();
    // More than the socket takes, so what follows stays in node-redis' queue.
    const plug = failure(client.append('plug', Buffer.alloc(32 << 20)));
    const pending = Promise.all([client.incr('n'), client.multi().incr('n').exec()]);
    await new Promise(setImmediate);
    await doomed.kill();
    await doomed.start();
    expect([(await plug).code, await pending]).toEqual(['OUTCOME_UNKNOWN', [1, [2]]]);
  });

  test("leave node-redis' diagnostics channels working", async () => {
    const { client } = await behindProxy(server);
    const seen = [];
    const names = ['tracing:node-redis:command:start', 'node-redis:command:reply'];
    const record = ({ args }, name) => seen.push([name, args[0]]);
    for (const name of names) subscribe(name, record);
    await client.get('k');
    for (const name of names) unsubscribe(name, record);
    expect(seen).toEqual(names.map((name) => [name, 'GET']));
  });

  test('end as not run during an outage, and those calls never turn up', async () => {
    const { proxy, client } = await behindProxy(server);
    proxy.refuse();
    await until(() => !client.isReady);
    const errors = await Promise.all(
      [client.incr('n'), client.multi().incr('n').exec(), client.multi().incr('n').execAsPipeline()].map(failure),
    );
    for (const error of errors) {
      expect(error).toBeInstanceOf(NotRunError);
      expect([error.code, error.cause.code, mayHaveRun(error)]).toEqual(['NOT_RUN', 'ECONNREFUSED', false]);
    }
    await proxy.heal();
    await until(() => client.isReady);
    expect(await client.get('n')).toBe(null);
  });

  test('stay "unknown" when an early attempt was sent and the last was not', async () => {
    const { proxy, client } = await behindProxy(server);
    proxy.cutReply('SET\r', { beforeCut: () => proxy.refuse() });
    expect(await failure(client.set('k', 'v'))).toMatchObject({
      code: 'OUTCOME_UNKNOWN',
      cause: { code: 'ECONNREFUSED' },
    });
  });

  test('leave ordinary server errors alone', async () => {
    const { client, retries } = await behindProxy(server);
    await client.set('k', 'v');
    const error = await failure(client.lPush('k', 'x'));
    expect([error instanceof ErrorReply, error.message.split(' ')[0], retries]).toEqual([true, 'WRONGTYPE', []]);
    expect(await failure(client.sendCommand(['GET', 1]))).toBeInstanceOf(TypeError);
    expect(await client.get('k')).toBe('v');
  });

  test('judge each command of a pipeline by itself', async () => {
    const { proxy, client } = await behindProxy(server);
    proxy.cutReply('SET\r');
    expect(await client.multi().set('k', 'v').get('k').execAsPipeline()).toEqual(['OK', 'v']);
    proxy.cutReply('INCR');
    expect(await failure(client.multi().get('k').incr('n').execAsPipeline())).toMatchObject({
      code: 'OUTCOME_UNKNOWN',
    });
    expect(await client.get('n')).toBe('1');
  });

  test('reach views, duplicates and iterators', async () => {
    const { proxy, client } = await behindProxy(server, { keyPrefix: 'app:' });
    await client.hSet('h', 'f', 'v');
    const view = client.withTypeMapping({ [RESP_TYPES.BLOB_STRING]: Buffer });
    const copy = await view.duplicate().connect();
    for (const reader of [view, copy]) {
      proxy.cutReply('HGET');
      expect(await reader.hGet('h', 'f')).toEqual(Buffer.from('v'));
      proxy.cutReply('hget');
      expect(await reader.sendCommand(['hget', 'app:h', 'f'])).toEqual(Buffer.from('v'));
    }
    await copy.close();
    proxy.cutReply('HSCAN');
    expect((await client.hScanIterator('h').next()).value).toEqual([{ field: 'f', value: 'v' }]);
    expect(proxy.cuts).toBe(5);
  });

  test('cover the scripts and commands that the user declares safe', async () => {
    const echo = defineScript({
      SCRIPT: 'return ARGV[1]',
      NUMBER_OF_KEYS: 0,
      parseCommand: (parser, text) => parser.push(text),
      transformReply: (reply) => `${reply}!`,
    });
    const declared = { safeScripts: [echo, 'return "raw"'], safeCommands: [' publish ', 'client  setname'] };
    const { proxy, client } = await behindProxy(server, { scripts: { echo }, ...declared });
    for (const match of ['hello', 'raw', 'PUBLISH', 'SETNAME', 'BLPOP']) proxy.cutReply(match);
    expect(await client.echo('hello')).toBe('hello!');
    expect(await client.eval('return "raw"')).toBe('raw');
    expect(await client.publish('channel', 'x')).toBe(0);
    expect(await client.clientSetName('me')).toBe('OK');
    expect(await runCommand(client, ['BLPOP', 'signal', '0.01'], { repeatable: true })).toBe(null);
    expect(proxy.cuts).toBe(5);
  });

  test('wait for a blocking command, and for an event loop that was itself blocked', async () => {
    const { proxy, client } = await behindProxy(server, { replyTimeoutMs: SHORT_TIMEOUT_MS });
    await server.call('CONFIG', 'RESETSTAT');
    const before = proxy.connections;
    expect(await Promise.all([client.blPop('empty', (1.5 * SHORT_TIMEOUT_MS) / 1000), client.incr('n')])).toEqual([
      null,
      1,
    ]);
    const pending = client.incr('n');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1.5 * SHORT_TIMEOUT_MS);
    expect(await pending).toBe(2);
    expect([proxy.connections, await callsOf(server, 'blpop')]).toEqual([before, 1]);
  });

  test('give up on a blocking command once its own time has passed in silence', async () => {
    const { proxy, client } = await behindProxy(server, { replyTimeoutMs: SHORT_TIMEOUT_MS });
    proxy.blackhole();
    expect(await failure(client.blPop('empty', 0.1))).toMatchObject({ cause: { code: 'NO_REPLY' } });
  });

  test('let a command without a timeout block for ever, unless it went out on a silent socket', async () => {
    const live = await behindProxy(server, { replyTimeoutMs: SHORT_TIMEOUT_MS });
    const silent = await behindProxy(server, { replyTimeoutMs: 1.3 * SHORT_TIMEOUT_MS });
    const popped = live.client.blPop('list', 0);
    silent.proxy.blackhole();
    expect(await failure(silent.client.blPop('empty', 0))).toMatchObject({ cause: { code: 'NO_REPLY' } });
    await server.call('RPUSH', 'list', 'item');
    expect([await popped, live.proxy.connections]).toEqual([{ key: 'list', element: 'item' }, 1]);
  });

  test('hold a bounded number of calls, each under its own signal and timeout', async () => {
    const options = { commandsQueueMaxLength: 8, retryLimit: 1000 };
    const { proxy, client } = await behindProxy(server, options);
    proxy.refuse();
    await until(() => !client.isReady);
    const controller = new AbortController();
    const cancelled = [client.withAbortSignal(controller.signal), client.withCommandOptions({ timeout: 20 })].map(
      (view) => failure(view.incr('n')),
    );
    const waiting = range(6).map(() => client.incr('n'));
    expect(await failure(client.incr('n'))).toMatchObject({ code: 'NOT_RUN', cause: { code: 'QUEUE_FULL' } });
    controller.abort();
    const errors = await Promise.all(cancelled);
    expect(errors.map((error) => [error.constructor.name, mayHaveRun(error)])).toEqual([
      ['AbortError', false],
      ['TimeoutError', false],
    ]);
    await proxy.heal();
    expect(await Promise.all(waiting)).toEqual([1, 2, 3, 4, 5, 6]);
  });
});

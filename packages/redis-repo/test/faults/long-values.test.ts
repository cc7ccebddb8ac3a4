import { defineCommand, handle } from '@keelq/core';
import { createResilientClient } from '@keelq/resilient-client';
import { describe, expect } from 'vitest';
import { failureOf, infoOf, Note, test, times } from './scene.js';

const LIMIT = 2 * 1024 * 1024;
const ARGS = ['--proto-max-bulk-len', `${LIMIT}`];
const REFUSED = { outcome: 'not-stored', cause: { code: 'KEELQ_STORAGE_REFUSED' } };

describe.concurrent("a command near the server's proto-max-bulk-len", () => {
  test('is stored up to the last byte, and beyond it is refused without harm to the connection', async ({ scene }) => {
    const redis = await scene.redis({ args: ARGS });
    const bus = scene.producer(redis);
    await bus.dispatch(Note());
    const connections = await infoOf(redis, 'total_connections_received');

    const { error } = await failureOf(() => bus.dispatch(Note('x'.repeat(LIMIT))));
    expect(error).toMatchObject(REFUSED);
    const excess = Number(/(\d+) bytes is over the proto-max-bulk-len/.exec(error.message)[1]) - LIMIT;
    await bus.dispatch(Note('x'.repeat(LIMIT - excess)));
    await expect(bus.dispatch(Note('x'.repeat(LIMIT - excess + 1)))).rejects.toMatchObject(REFUSED);
    await expect(bus.dispatch(Note('€'.repeat(Math.ceil(LIMIT / 3))))).rejects.toMatchObject(REFUSED);

    expect(await redis.call('HLEN', 'command:pending')).toBe(2);
    expect(await infoOf(redis, 'total_connections_received')).toBe(connections);
  });

  test('is not overtaken while the server is asked about it', async ({ scene }) => {
    const redis = await scene.redis();
    const repository = scene.repository(redis);
    const write = (id, length) =>
      repository.writer.write('default', [{ id, name: 'note', queue: 'default', payload: `"${'x'.repeat(length)}"` }]);
    await write('first', 1);
    const lengths = [1_100_000, 1, 1_200_000, 1_100_000, 1];
    await Promise.all(lengths.map((length, index) => write(`${index}`, length)));
    expect(await redis.call('LRANGE', 'command:ready', 0, -1)).toEqual(['first', ...times(5, String)]);
  });

  test('fails together with the calls behind it when the server does not answer', async ({ scene }) => {
    const redis = await scene.redis();
    const client = createResilientClient({ url: redis.url, retryLimit: 0 }).on('error', () => {});
    scene.own({ close: () => client.destroy() });
    const { writer } = scene.repository({ client });
    const write = (id, length) =>
      writer.write('default', [{ id, name: 'note', queue: 'default', payload: `"${'x'.repeat(length)}"` }]);
    await write('first', 1);
    const killed = client.sendCommand(['CLIENT', 'KILL', 'TYPE', 'normal', 'SKIPME', 'no']);
    const [large, small] = await Promise.allSettled([write('large', LIMIT), write('small', 1), killed]);
    expect(large.reason).toMatchObject({ code: 'KEELQ_UNAVAILABLE', outcome: 'not-stored' });
    expect(small.reason).toBe(large.reason);
  });

  test('does not keep a worker from storing a result beyond that limit', async ({ scene }) => {
    const redis = await scene.redis({ args: ARGS });
    const Render = defineCommand('render', { keepCompleted: { count: 10 } });
    const page = '"€😀'.repeat(LIMIT / 4);
    await scene.bystander(redis, { handlers: [handle(Render, () => page)] });
    expect((await scene.producer(redis).request(Render())) === page).toBe(true);
  });

  test('is sent by a user who may not ask for the limit', async ({ scene }) => {
    const redis = await scene.redis({ args: ARGS });
    await redis.call('ACL', 'SETUSER', 'default', '-getbit');
    await scene.producer(redis).dispatch(Note('x'.repeat(LIMIT - 1000)));
    expect(await redis.call('HLEN', 'command:pending')).toBe(1);
  });
});

import { readFileSync } from 'node:fs';
import { createCommandBus, defineCommand, handle, runPending, startWorker } from '@keelq/core';
import { until } from '@keelq/testkit';
import { describe, expect } from 'vitest';
import { drained, Note, PATIENT, test } from '../faults/scene.js';
import { dump, load } from './dump.js';
import { Double, Flow, Foreign, handlersWith, PREFIX } from './feature-scene.js';

const VERSIONS = [1, 2];

async function openFixture(scene, version) {
  const redis = await scene.redis();
  await load(redis, JSON.parse(readFileSync(new URL(`version-${version}.json`, import.meta.url), 'utf8')));
  const repository = scene.repository(redis);
  return { redis, repository, inspector: repository.inspector, bus: createCommandBus({ repository }) };
}

describe.concurrent('the stored format', () => {
  test.for(VERSIONS)('version %i is read as it was written', async (version, { scene }) => {
    const { inspector, bus } = await openFixture(scene, version);
    const expected = {
      ready: { state: 'ready', name: 'note' },
      rich: { metadata: { tenant: 7 } },
      high: { state: 'ready', priority: 5 },
      due: { state: 'ready' },
      delayed: { state: 'delayed' },
      blocked: { state: 'blocked', orderingKey: 'account 1' },
      running: { state: 'running', worker: 'dead' },
      suspect: { state: 'ready', crashes: 2 },
      retried: { attempts: 1, error: { message: 'Try again' } },
      failed: { state: 'failed', attempts: 1, error: { code: 'KEELQ_PERMANENT', message: 'No such account' } },
      unreadable: { state: 'failed', bytes: Buffer.from([0xff, 0x00, 0x09, 0x80]) },
    };

    for (const [id, detail] of Object.entries(expected))
      expect(await inspector.find('default', id)).toMatchObject(detail);
    expect(await inspector.queues()).toEqual(['default', 'mail', 'reports']);
    expect(await inspector.status('reports')).toMatchObject({ paused: true, counts: { ready: 1 } });
    expect(await inspector.failureGroups('default')).toHaveLength(2);
    expect(await bus.dispatch(Note(), { id: 'finished' })).toMatchObject({ duplicate: true });
  });

  test.for(VERSIONS)('the commands of version %i run, each once and in their order', async (version, { scene }) => {
    const { redis, inspector } = await openFixture(scene, version);
    const handlers = Object.entries({ fail: 'default', mail: 'mail', report: 'reports' }).map(([name, queue]) =>
      handle(defineCommand(name, { queue }), () => {}),
    );
    const { runs, ran, letGo } = await scene.bystander(redis, { handlers, concurrency: 1 });
    letGo();
    const [generated] = await until(() => runs.some(({ id }) => id === 'low') && runs.filter(hasGeneratedId), PATIENT);
    const inOrder = ['high', generated.id, 'ready', 'rich', 'large', 'first-in-lane', 'blocked', 'due', 'low'];
    expect(runs.map(({ id }) => id).filter((id) => inOrder.includes(id))).toEqual(inOrder);
    expect(await ran('retried')).toMatchObject({ attempt: 2 });
    expect((await ran('large')).payload).toBe('x'.repeat(4100));
    expect((await ran('rich')).payload).toStrictEqual({
      at: new Date(0),
      big: 2n ** 70n,
      map: new Map([['é', new Set([1])]]),
      bytes: Uint8Array.of(0, 255),
    });
    await Promise.all([ran('running'), ran('suspect')]);
    const unprompted = [...inOrder, 'suspect', 'retried', 'running', 'named'];
    expect(runs.map(({ id }) => id).sort()).toEqual(unprompted.toSorted());

    await inspector.apply('run-now', 'default', ['delayed']);
    await inspector.apply('retry', 'default', ['failed']);
    await inspector.setPaused('reports', false);
    await Promise.all([drained(redis), drained(redis, 'command:{reports}:pending')]);
    expect(runs.map(({ id }) => id).sort()).toEqual([...unprompted, 'delayed', 'failed', 'paused'].sort());
    expect(await redis.call('HKEYS', 'command:failed')).toEqual(['unreadable']);
  });

  test('what version 2 added is read as it was written, and goes on from there', async ({ scene }) => {
    const { redis } = await openFixture(scene, 2);
    const repository = scene.repository({ url: redis.url, prefix: PREFIX });
    const { inspector } = repository;
    const handlers = [...handlersWith(() => 'again'), handle(Foreign, () => {})];
    const bus = createCommandBus({ repository, handlers });

    expect(await bus.status(Double, 'kept')).toMatchObject({
      state: 'succeeded',
      result: 42,
      logs: [{ message: 'Doubling 21' }],
    });
    expect(await bus.status(Double, 'cancelled')).toMatchObject({ state: 'cancelled' });
    expect(await inspector.find('default', 'ranked-delayed')).toMatchObject({ state: 'delayed', priority: 3 });
    expect(await inspector.status('default')).toMatchObject({
      counts: { ready: 5, delayed: 2, waiting: 3, completed: 2 },
      limits: { concurrency: 7, perTenant: { concurrency: 2 } },
    });
    expect(await bus.schedules.get('digest')).toMatchObject({ everyMs: 3_600_000, command: 'double', payload: 5 });

    const ran = (await runPending(bus, { concurrency: 1 })).map(({ id }) => id);
    expect(ran.filter((id) => id !== 'set-aside')).toEqual(['a1', 'b1', 'a2']);
    expect(ran).toContain('set-aside');

    await bus.notify(Flow, 'approval', 'approved', true);
    await inspector.setPaused('remote', false);
    await inspector.setTenantPaused('default', 'paused', false);
    const { id } = await bus.dispatch(Double(4), { debounce: { key: 'doc', waitMs: 1 } });
    const worker = await startWorker(bus);
    expect(await bus.result(Flow, 'approval', PATIENT)).toEqual(['first', true]);
    expect(await bus.result(Flow, 'children', PATIENT)).toEqual(['first', [2, 3]]);
    expect([await bus.result(Double, 'p1', PATIENT), await bus.result(Double, id, PATIENT)]).toEqual([2, 8]);
    await worker.stop();
    expect([...(await repository.getPendingCommands()).keys()].sort()).toEqual(['ranked-delayed', 'sleep']);
  });

  test('a newer version is refused by every call, and left as it is', async ({ scene }) => {
    const { redis, repository, inspector, bus } = await openFixture(scene, 1);
    for (const key of await redis.call('KEYS', '*:meta')) await redis.call('HSET', key, 'format', 3);
    const before = await dump(redis);

    const refusal = { code: 'KEELQ_NEWER_FORMAT', message: expect.stringMatching(/format 3.*format 2.*Upgrade/) };
    await expect(bus.dispatch(Note())).rejects.toMatchObject({ outcome: 'not-stored', cause: refusal });
    for (const call of [
      () => startWorker(bus),
      () => repository.getPendingCommands(),
      () => repository.findPendingCommand('ready'),
      () => repository.markAsDone('ready'),
      () => repository.markAsFailed('ready'),
      () => inspector.status('default'),
      () => inspector.list({ queue: 'default', state: 'ready' }),
      () => inspector.select('default', 'pending')[Symbol.asyncIterator]().next(),
      () => inspector.apply('delete', 'default', ['ready']),
      () => inspector.setPaused('default', true),
      () => inspector.releaseWorker('dead'),
    ]) {
      await expect(call(), String(call)).rejects.toMatchObject(refusal);
    }
    expect(await dump(redis)).toEqual(before);
  });
});

function hasGeneratedId({ payload }) {
  return payload === 'generated id';
}

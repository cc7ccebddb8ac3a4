// Taking over a queue of format 1 that is too large for one step. The queue is the fixture's, with copies of its rows.
import { readFileSync } from 'node:fs';
import { createCommandBus } from '@keelq/core';
import { until } from '@keelq/testkit';
import { describe, expect } from 'vitest';
import { Note, PATIENT, scriptsOf, test, times } from '../faults/scene.js';
import { dump, load } from './dump.js';

/** More than one step of the upgrade takes. */
const COPIES = 260;
const copiesOf = (id) => times(COPIES, (n) => `${id} ${`${n}`.padStart(4, '0')}`);
const FORMAT_1_KEYS = ['ranked', 'suspects', 'large', 'routes', 'starts', 'signal'].map((key) => `command:${key}`);

function grownFixture() {
  const keys = JSON.parse(readFileSync(new URL('version-1.json', import.meta.url), 'utf8'));
  const rowsOf = (key) => keys[`command:${key}`].rows;
  /** Each copy has the row of its original in these keys, or what `change` makes of that row's value. */
  function copy(id, names, change = (value, _n) => value) {
    for (const key of names) {
      const [, value] = rowsOf(key).find(([field]) => field === id);
      rowsOf(key).push(...copiesOf(id).map((name, n) => (value ? [name, change(value, n)] : [name])));
    }
  }
  const later = (score, n) => `${Number(score) + n + 2}`;
  for (const id of ['high', 'low']) {
    copy(id, ['pending', 'routes']);
    copy(id, ['ranked'], later);
  }
  copy('large', ['pending', 'ready', 'large']);
  copy('delayed', ['pending', 'delayed']);
  copy('failed', ['failed']);
  copy('failed', ['failures'], later);
  rowsOf('groups')[1][1] = `${1 + COPIES}`;
  copy('blocked', ['pending']);
  const members = copiesOf('blocked').map((id, n) => `account 1\t${`${n + 3}`.padStart(12, '0')}${id}`);
  rowsOf('lanes').push(...members.map((member) => [member, '0']));
  rowsOf('routes').push(...copiesOf('blocked').map((id, n) => [id, `9\t0\t${members[n]}`]));
  rowsOf('meta').find(([field]) => field === 'blocked')[1] = `${1 + COPIES}`;
  return keys;
}

const GROWN = grownFixture();

async function oldQueue(scene) {
  const redis = await scene.redis();
  await load(redis, GROWN);
  return redis;
}

/** Every command is in its state, and those that may run do so once and in their order. */
async function expectWhole(scene, redis) {
  const { inspector } = scene.repository(redis);
  const { counts } = await inspector.status('default');
  expect(counts).toMatchObject({ blocked: COPIES + 1, failed: COPIES + 2, running: 1 });
  expect(counts.ready + counts.delayed).toBe(4 * COPIES + 11);
  expect(await redis.call('HGET', 'command:meta', 'format')).toBe('2');
  expect(await redis.call('EXISTS', ...FORMAT_1_KEYS)).toBe(0);

  const { runs, ran, letGo } = await scene.bystander(redis, { concurrency: 50 });
  letGo();
  for (const id of ['low', 'blocked']) await ran(copiesOf(id).at(-1));
  const withCopies = (id) => [id, ...copiesOf(id)];
  const ids = runs.map(({ id }) => id);
  const inOrder = ['high', 'large', 'blocked', 'low'];
  for (const id of inOrder) expect(ids.filter((ran) => ran.startsWith(id))).toEqual(withCopies(id));
  expect(ids.indexOf(copiesOf('high').at(-1))).toBeLessThan(ids.indexOf('ready'));
  expect(ids.indexOf(copiesOf('large').at(-1))).toBeLessThan(ids.indexOf('low'));
  expect(new Set(ids).size).toBe(ids.length);

  await inspector.setPaused('default', true);
  for (const [action, state] of [
    ['retry', 'failed'],
    ['run-now', 'delayed'],
  ]) {
    expect(await inspector.apply(action, 'default', withCopies(state))).toBe(COPIES + 1);
  }
  expect(await inspector.failureGroups('default')).toMatchObject([{ name: '', count: 1 }]);
}

describe.concurrent('a large queue of format 1', () => {
  test('is taken over in many small steps, also by two at once, with the same result', async ({ scene }) => {
    const [alone, shared] = [await oldQueue(scene), await oldQueue(scene)];
    const look = (redis) => scene.repository(redis).inspector.find('default', 'ready');
    await Promise.all([look(alone), look(shared), look(shared)]);

    expect(await scriptsOf(alone)).toBeGreaterThan(12);
    const [first, second] = [await dump(alone), await dump(shared)];
    expect(Object.keys(second)).toEqual(Object.keys(first));
    for (const key of ['pending', 'failed', 'heads', 'ready', 'lanes', 'kept'])
      expect(second[`command:${key}`]).toEqual(first[`command:${key}`]);
    await expectWhole(scene, shared);
  });

  test('is taken over by one process after another, each killed after a few steps', async ({ scene }) => {
    const redis = await oldQueue(scene);
    const formats = [];
    for (const steps of [1, 4, 4]) {
      const proxy = await scene.proxy(redis);
      // Only the upgrade names this key. The process dies with its last step made and the reply unread.
      let made = 0;
      const isLastStep = (request) => /command:ranked\b/.test(request) && ++made >= steps;
      const cut = proxy.cutReply(isLastStep, { beforeCut: () => child.kill('SIGKILL') });
      const child = scene.process('worker', { url: proxy.url });
      await cut;
      formats.push(await redis.call('HGET', 'command:meta', 'format'));
    }

    expect(formats).toEqual(times(3, () => 'upgrading'));
    await expectWhole(scene, redis);
  });

  test('is taken over on a full server, and by a producer, whose command goes behind the others', async ({ scene }) => {
    const [full, redis] = [await oldQueue(scene), await oldQueue(scene)];
    await full.call('CONFIG', 'SET', 'maxmemory', 1);
    expect((await scene.repository(full).inspector.status('default')).counts.failed).toBe(COPIES + 2);

    const { id } = await createCommandBus({ repository: scene.repository(redis) }).dispatch(Note(), {
      orderingKey: 'account 1',
    });
    const { runs, letGo } = await scene.bystander(redis);
    letGo();
    await until(() => runs.some((run) => run.id === id), PATIENT);
    expect(runs.filter((run) => run.id === id || run.id.startsWith('blocked')).map((run) => run.id)).toEqual([
      'blocked',
      ...copiesOf('blocked'),
      id,
    ]);
  });
});

import { defineSchedule, runPending } from '@keelq/core';
import { until } from '@keelq/testkit';
import { createProject, SLOW, test } from './harness.js';

const CONFIG = `import { defineCodec, defineCommand, handle } from '@keelq/core';
class Money { constructor(cents) { this.cents = cents; } }
const Part = defineCommand('part');
export default {
  keepCompleted: { count: 10 },
  codecs: [defineCodec('Money', Money, { encode: ({ cents }) => cents, decode: (cents) => new Money(cents) })],
  handlers: [
    handle(Part, (money) => new Money(money.cents + 1)),
    handle(defineCommand('order'), async (_, { step, log, createdAt, tenant }) => {
      const price = await step.run('price', () => { log('priced at %d%%', 100); return new Money(5); });
      await Promise.race([step.sleep('nap', 20), step.waitFor('never')]);
      await new Promise((resolve) => setTimeout(resolve, 20));
      const total = await step.call('add', Part(price), { id: 'the-part' });
      return { cents: total.cents, isMoney: total instanceof Money, createdAt, tenant };
    }),
  ],
};`;

for (const mode of [
  ['--isolate', '--concurrency', '1'],
  ['--processes', '1'],
]) {
  test(`steps, logs and codecs work under ${mode[0]}, and show and tail tell of them`, async ({ scene, expect }) => {
    const cwd = createProject({ 'keelq.config.mjs': CONFIG });
    const tail = scene.start(['tail', '--name', 'order', '--json']);
    await scene.monitor(mode, { cwd });
    await until(() => tail.stderr.includes('following default'), SLOW);
    await scene.json(['dispatch', 'order', '1', '--id', 'the-order', '--tenant', 'acme'], { cwd });
    await tail.waitForOutput('"type":"succeeded"', SLOW);
    expect([JSON.parse(tail.stdout).id, (await tail.kill('SIGINT')).code]).toEqual(['the-order', 0]);
    const shown = await scene.json(['show', 'the-order']);
    expect(shown).toMatchObject({
      state: 'completed',
      result: { cents: 6, isMoney: true, createdAt: shown.createdAt, tenant: 'acme' },
      logs: [{ message: 'priced at 100%' }],
      steps: [
        { name: 'price' },
        { name: 'nap' },
        { name: 'never' },
        { name: 'add', someChildren: [{ id: 'the-part' }] },
      ],
    });
    expect((await scene.run(['show', 'the-order'])).stdout).toMatch(
      /State +succeeded[\s\S]*Result[\s\S]*price +run +succeeded[\s\S]*the-part in default: succeeded[\s\S]*Log\n.*priced/,
    );
    const { names } = await until(async () => {
      const report = await scene.json(['names']);
      return report.names.length === 2 && report;
    }, SLOW);
    expect(names.find(({ name }) => name === 'part')).toMatchObject({ succeeded: 1, p95Ms: expect.any(Number) });
  });
}

test('limits changes only what it is given, and can be undone', async ({ scene, expect }) => {
  const limits = async (...args) => (await scene.json(['limits', ...args])).limits[0];
  await limits('--rate', ' 10/S', '--tenant-concurrency', '2');
  expect(await limits('--concurrency', '5', '--rate', 'None')).toEqual({
    queue: 'default',
    limits: { concurrency: 5, perTenant: { concurrency: 2 } },
    overridden: true,
  });
  expect((await limits('--tenant', 'acme', '--rate', '3/1m')).limits).toEqual({
    concurrency: 2,
    rate: { max: 3, perMs: 60_000 },
  });
  expect(await limits('--reset')).toEqual({ queue: 'default', overridden: false });
  expect(await scene.run(['limits', '--queue', 'mial', '--rate', '1/s'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no queue "mial"'),
  });
});

test('a tenant is listed, paused and cancelled', async ({ scene, expect }) => {
  for (const [id, tenant] of [
    ['a', 'acme'],
    ['b', 'acme'],
    ['c', 'other'],
  ])
    await scene.add('note', id, null, { tenant });
  await scene.json(['pause', '--tenant', 'acme']);
  expect((await scene.run(['tenants'])).stdout).toMatch(/acme +default +2 +0 +\S+ +yes.*\nother +default +1 /);
  expect((await scene.inspector.status('default')).paused).toBe(false);
  expect(await scene.json(['cancel', '--tenant', 'acme', '--yes'])).toMatchObject({ changed: 2 });
});

test('failures names the groups that --error takes, and run-now and search do as on the page', async ({
  scene,
  expect,
}) => {
  for (const [id, error] of [
    ['a', 'HTTP 401'],
    ['b', 'HTTP 503'],
    ['c', 'HTTP 503'],
  ])
    await scene.addFailed('note', id, error);
  await scene.add('send-email', 'later', null, { delayMs: 1e6 });
  const [largest] = (await scene.json(['failures'])).groups;
  expect(await scene.json(['retry', '--error', largest.group])).toMatchObject({ changed: 2 });
  expect(await scene.run(['delete', 'b', '--state', 'failed'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('it is ready, not failed'),
  });
  expect(await scene.json(['run-now', '--all'])).toMatchObject({ changed: 1 });
  expect((await scene.json(['search', 'MAIL'])).matches).toEqual([
    { name: 'send-email', queue: 'default', state: 'ready', count: 1 },
  ]);
});

test('a schedule that no worker declares is not shown as overdue', async ({ scene, expect }) => {
  const schedules = [defineSchedule('beat', { name: 'note', payload: 1 }, { everyMs: 100 })];
  await runPending(scene.bus, { schedules });
  await until(async () => (await runPending(scene.bus)) && (await scene.bus.schedules.get('beat')).dormant);
  expect((await scene.run(['schedules'])).stdout).toMatch(/beat .* when a worker declares it/);
  const moved = { name: 'note', queue: 'mail', payload: 1 };
  await scene.bus.schedules.upsert(defineSchedule('beat', moved, { everyMs: 3_600_000 }));
  expect(await scene.json(['schedules', 'pause', 'beat'])).toMatchObject({ queue: 'mail' });
});

test('a schedule is paused, triggered and removed with no worker', async ({ scene, expect }) => {
  await scene.bus.schedules.upsert(defineSchedule('digest', { name: 'note', payload: 1 }, { everyMs: 3_600_000 }));
  await scene.json(['schedules', 'Pause', 'digest']);
  expect((await scene.run(['schedules'])).stdout).toMatch(/digest +note +default +every 1h +paused/);
  const { id } = await scene.json(['schedules', 'trigger', 'digest']);
  expect(await scene.inspector.find('default', id)).toMatchObject({ state: 'ready' });
  await scene.json(['schedules', 'remove', 'digest', '--yes']);
  expect(await scene.run(['schedules', 'resume', 'digest'])).toMatchObject({
    code: 1,
    stderr: 'keelq: There is no schedule "digest"\n',
  });
});

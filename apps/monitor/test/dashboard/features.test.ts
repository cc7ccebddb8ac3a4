import { createMemoryRepository, defineCommand, defineSchedule, handle, runPending } from '@keelq/core';
import { until } from '@keelq/testkit';
import { expect, test } from 'vitest';
import { follow, poll, press, redis, row, shows, visit } from './chromium.js';
import { Mail, startSite, TOKEN } from './site.js';

const Label = defineCommand('label', { queue: 'reports' });
const Order = defineCommand('order', { keepCompleted: { count: 10 }, backoff: () => 0 });
const ORDERS = [
  handle(Label, (_, { step }) => step.waitFor('printed')),
  handle(Order, async (_, { step, log }) => {
    await step.run('charge', () => ({ card: 'visa-4242' }));
    log('charged %s', 'visa-4242');
    await step.call('ship', Label(), { id: 'the-label' });
    return { receipt: 'visa-4242' };
  }),
];

test('follows a command through its steps and its child to its result', async () => {
  const site = await startSite(redis, { handlers: ORDERS });
  const { bus, counts, work } = site;
  await work();
  await bus.dispatch(Order(), { id: 'the-order' });
  await until(async () => (await counts('reports')).waiting === 1 && (await counts()).waiting === 1);
  const page = await visit(site, 'commands?queue=default&state=waiting');
  await follow(page, 'the-order');
  const part = (name) => page.getByRole('region', { name, exact: true });
  await shows(part('Steps'), 'card: "visa-4242"');
  await shows(part('Steps'), '0 of 1 children have ended');
  await shows(part('Log'), 'charged visa-4242');
  await follow(part('Steps'), 'the-label');
  await shows(part('Steps'), 'awaits “printed”');
  await follow(page.getByRole('dialog'), 'the-order');
  await bus.notify(Label, 'the-label', 'printed');
  await bus.result(Order, 'the-order');
  await poll(page);
  await shows(part('Result'), 'receipt: "visa-4242"');
  await shows(part('Attempts'), 'Attempt 1');
  await press(page, 'Close');
  await follow(page, /^Completed/);
  await row(page, 'the-order').waitFor();
});

test('redact covers results, logs and step values', async () => {
  const redact = (value, { part, step }) => (part === 'log' ? { ...value } : `masked ${part} ${step}`);
  const { bus, work, api, counts } = await startSite(redis, { handlers: ORDERS, dashboard: { token: TOKEN, redact } });
  await work();
  await bus.dispatch(Order(), { id: 'the-order' });
  await until(async () => (await counts('reports')).waiting === 1);
  await bus.notify(Label, 'the-label', 'printed');
  await bus.result(Order, 'the-order');
  const text = await (await api('command?id=the-order')).text();
  for (const shown of ['masked result', 'masked step charge', 'did not return text']) expect(text).toContain(shown);
  expect(text).not.toContain('visa');
});

test('pauses and limits a tenant, and changes and resets the limits of a queue', async () => {
  const site = await startSite(redis);
  const { bus, inspector, work } = site;
  await work({ limits: { default: { perTenant: { concurrency: 1 } } } });
  await bus.dispatchMany(
    Array.from({ length: 5 }, () => ({ command: Mail({ hold: 1 }), options: { tenant: 'acme' } })),
  );
  const page = await visit(site, 'tenants');
  await row(page, /acme.*1 at once/).waitFor();
  await press(row(page, 'acme'), 'Change limits');
  await page.getByLabel('At once').fill('3');
  await press(page, 'Save');
  await until(async () => (await inspector.tenant('default', 'acme')).running === 3);
  await press(row(page, 'acme'), 'Pause');
  await row(page, /acme.*Paused.*3 at once/).waitFor();
  await press(row(page, 'acme'), 'Cancel all');
  await shows(page, '5 unfinished commands of the tenant “acme”');
  await press(page, 'Go back');

  await follow(page, 'Overview');
  await press(row(page, /^default/), 'Change limits');
  await page.getByRole('group', { name: 'The whole queue' }).getByLabel('Starts').fill('20');
  await press(page, 'Save');
  await row(page, /20 per 1s.*set by an operator/).waitFor();
  expect((await inspector.status('default')).limits).toEqual({
    rate: { max: 20, perMs: 1000 },
    perTenant: { concurrency: 1 },
  });
  await press(row(page, /^default/), 'Change limits');
  await press(page, 'Reset');
  await until(async () => (await inspector.status('default')).limits.rate === undefined);
});

test('says of a dormant schedule that no worker declares it', async () => {
  const site = await startSite(redis);
  await runPending(site.bus, { schedules: [defineSchedule('gone', Mail({}), { everyMs: 100 })] });
  await site.work();
  await shows(await visit(site, 'schedules'), 'No worker declares it');
});

test('changes a schedule, and sees its command in the tail and by name', async () => {
  const site = await startSite(redis);
  const { bus, work } = site;
  await bus.schedules.upsert(defineSchedule('digest', Mail({}), { cron: '0 0 1 1 *' }));
  await work();
  const [page, names] = await Promise.all([visit(site, 'schedules'), visit(site, 'names')]);
  await press(names, 'Follow');
  await shows(names, 'Following');
  await press(row(page, 'digest'), 'Pause');
  await row(page, /digest.*Paused/).waitFor();
  await press(row(page, 'digest'), 'Trigger');
  await names.getByRole('link', { name: /Succeeded send-email/ }).waitFor();
  await row(names, /send-email in default \S+ 1 0 0 /).waitFor();
  await press(row(page, 'digest'), 'Remove');
  await press(page, 'Yes, remove');
  await shows(page, 'No schedules');
});

test('shows the commands that wait in a database, also in the metrics', async () => {
  const database = createMemoryRepository();
  for (const id of ['a', 'b']) await database.store(id, { name: 'note', payload: 1, parking: '{}' });
  const site = await startSite(redis, { fallback: database });
  await row(await visit(site, ''), /^Fallback .* 2 0$/).waitFor();
  expect(await (await fetch(`${site.url}/metrics`)).text()).toContain('keelq_database_commands{database="fallback"} 2');
});

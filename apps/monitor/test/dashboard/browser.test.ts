import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { defineSchedule } from '@keelq/core';
import { createDashboard } from '@keelq/monitor';
import { startRedis, until } from '@keelq/testkit';
import { Hono } from 'hono';
import { expect, onTestFinished, test } from 'vitest';
import { follow, heading, open, press, redis } from './chromium.js';
import { Mail, Report, startSite, TOKEN } from './site.js';

const fontsLoaded = (page) => page.evaluate(async () => void (await document.fonts.ready));

test('signs in, then follows a queue from empty to stalled to keeping up', async () => {
  const { url, link, bus, work } = await startSite(redis);
  const page = await open(url);
  await page.getByLabel('Token').fill('wrong');
  await press(page, 'Sign in');
  await page.getByText('That token was refused').waitFor();
  await page.getByLabel('Token').fill(` ${link} `);
  await press(page, 'Sign in');
  await page.getByText('Nothing here yet').waitFor();

  await bus.dispatchMany([Mail({}), Mail({}), Mail({ fail: 'Mailbox is full' })]);
  await page.reload();
  await heading(page, 'Stalled');
  await page.getByRole('link', { name: '3 ready in default' }).waitFor();
  await work({ schedules: [defineSchedule('new-year', Report({}), { cron: '0 0 1 1 *' })] });
  await heading(page, 'Keeping up');
  await page.getByRole('region', { name: 'Latest failures' }).getByText('Mailbox is full').waitFor();
  await page.getByRole('region', { name: 'Live workers' }).getByText(`pid ${process.pid}`).waitFor();
  await until(async () => (await page.locator('canvas').count()) === 3);
  await follow(page, 'Schedules');
  await page.getByRole('row', { name: /new-year.*only in January.*in \d/ }).waitFor();
});

test('retries a group of failures, and deletes another only after asking', async () => {
  const { link, fail, counts } = await startSite(redis);
  await fail(['Order 1 is locked', 'Order 22 is locked', 'Order 333 is locked', 'No such user']);
  const page = await open(link);
  await follow(page, /^Failures/);
  expect(page.url()).not.toContain('token');
  await press(page.getByRole('row', { name: 'Order # is locked' }), 'Retry all');
  await press(page.getByRole('dialog'), 'Retry');
  await page.getByText('Retried 3 commands', { exact: true }).waitFor();

  await press(page.getByRole('row', { name: 'No such user' }), 'Delete all');
  await press(page, 'Go back');
  expect(await counts()).toMatchObject({ ready: 3, failed: 1 });
  await press(page.getByRole('row', { name: 'No such user' }), 'Delete all');
  await press(page, 'Yes, delete');
  await page.getByText('No failed commands').waitFor();
  expect(await counts()).toMatchObject({ ready: 3, failed: 0 });
});

test('pages, runs now, cancels a selection, pauses and resumes', async () => {
  const { link, bus, counts, inspector } = await startSite(redis);
  await Promise.all(
    Array.from({ length: 53 }, (_, n) => bus.dispatch(Mail({}), { id: `id-${n}`, delayMs: 1e6 * (n + 1) })),
  );
  const page = await open(link);
  await follow(page, '53 delayed in default');
  await press(page.getByRole('row', { name: 'id-0' }), 'Run now');
  await page.getByRole('link', { name: 'id-50' }).waitFor();
  expect((await inspector.find('default', 'id-0')).state).toBe('ready');
  await press(page, 'Next');
  await page.getByRole('link', { name: 'id-52' }).waitFor();
  await page.getByLabel('Select this page').check();
  await press(page.locator('.toolbar'), 'Cancel');
  await press(page, 'Yes, cancel');
  await page.getByText('Cancelled 2 commands', { exact: true }).waitFor();
  expect(await counts()).toMatchObject({ ready: 1, delayed: 50 });

  await press(page, 'Pause');
  await page.getByRole('button', { name: 'Resume' }).waitFor();
  expect((await inspector.status('default')).paused).toBe(true);
  await press(page, 'Resume');
  await until(async () => !(await inspector.status('default')).paused);
});

test("finds a command by keyboard, and shows its values faithfully and users' text as text", async () => {
  const { link, bus, work, counts } = await startSite(redis);
  const id = '../<b>a&b#c</b>';
  const payload = {
    fail: '<i>Broken</i>',
    at: new Date(0),
    big: 2n ** 64n,
    tags: new Set(['\u202ea']),
    map: new Map([[1, Buffer.from('hi')]]),
    long: 'x'.repeat(20_000),
  };
  await bus.dispatch(Report(Object.assign(payload, { self: payload })), { id });
  await bus.dispatch(Report({ hold: { percent: 40 } }), { id: 'held' });
  await work();
  await until(async () => (await counts('reports')).failed === 1);
  const page = await open(link);
  await heading(page, 'Keeping up');
  const search = async (text) => {
    await page.keyboard.press('/');
    await page.keyboard.insertText(text);
    await page.keyboard.press('Enter');
  };

  await search(` ${id} `);
  const shown = await page.getByRole('region', { name: 'Payload' }).innerText();
  for (const line of [
    'at: Date(1970-01-01T00:00:00.000Z)',
    'big: 18446744073709551616n',
    'Set(1) [',
    '"\\u202ea"',
    '1 ⇒ Buffer(2)',
    '68 69',
    '10,000 more characters',
    'self: Circular',
  ])
    expect(shown).toContain(line);
  expect(await page.locator('dialog pre').innerText()).toMatch(/^Error: <i>Broken<\/i>\n\s+at .*obey/);
  expect(await page.locator('b, i').count()).toBe(0);
  await page.keyboard.press('Escape');
  await page.locator('dialog').waitFor({ state: 'detached' });

  await page.getByRole('heading', { name: 'Overview' }).click();
  await search('BUILD-rep');
  await follow(page, 'build-report held');
  await page.getByRole('region', { name: 'Progress' }).getByText('percent: 40').waitFor();
  await press(page.getByRole('dialog'), 'Cancel');
  await press(page, 'Yes, cancel');
  await page.getByText('This command is not in the queue').waitFor();
});

test('says that Redis is down, and recovers without a reload', async () => {
  const own = await startRedis();
  onTestFinished(() => own.close());
  const { link } = await startSite(own);
  await own.kill();
  const page = await open(link);
  await heading(page, 'Redis is down');
  await own.start();
  await page.getByText('Nothing here yet').waitFor();
  expect(await page.getByRole('alert').count()).toBe(0);
  await own.kill();
  await heading(page, 'Redis is down');
  expect(await page.getByText('Redis is connected').count()).toBe(0);
});

test('fits a phone with long names, in dark, and offers no change when read-only', async () => {
  const { url, link, fail, bus } = await startSite(redis, { dashboard: { token: TOKEN, readOnly: true } });
  await fail(['z'.repeat(500)]);
  await bus.dispatch(
    { name: 'n'.repeat(200), queue: 'q'.repeat(200), payload: {} },
    { id: 'i'.repeat(500), tenant: 't'.repeat(200) },
  );
  const page = await open(link, { viewport: { width: 360, height: 740 }, colorScheme: 'dark' });
  for (const [route, text] of [
    ['', 'zzz'],
    ['failures', 'zzz'],
    [`commands?queue=${'q'.repeat(200)}`, 'iii'],
    ['workers', 'No live'],
    ['tenants', 'ttt'],
    ['names', 'send-email'],
    ['commands?q=nnn', 'iii'],
  ]) {
    await page.goto(`${url}/#/${route}`);
    await page.reload();
    await page.getByText(text).first().waitFor();
    await fontsLoaded(page);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    for (const cell of await page.locator('td.lead').all())
      expect((await cell.boundingBox()).width).toBeGreaterThan(120);
    expect(await page.getByRole('button', { name: /Retry|Delete|Cancel|Pause/ }).count()).toBe(0);
  }
  await page.goto(url);
  await heading(page, 'Queues');
  expect((await page.getByLabel('Search by id or name').boundingBox()).width).toBeGreaterThan(190);
  expect((await page.getByRole('button', { name: '5 min', exact: true }).boundingBox()).height).toBeGreaterThanOrEqual(
    36,
  );
  await fontsLoaded(page);
  for (const width of [800, 961, 1201]) {
    await page.setViewportSize({ width, height: 740 });
    const card = page.getByRole('region', { name: 'Queues' });
    expect(await card.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
  }
  const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect(await ground()).toBe('rgb(11, 14, 19)');
  await press(page, 'Switch to the light theme');
  expect(await ground()).toBe('rgb(246, 247, 249)');
});

test("works under a path of an app, with that app's login", async () => {
  const { repository, bus, inspector } = await startSite(redis);
  await bus.dispatch(Mail({}));
  const authorize = ({ headers }) => headers.get('cookie') === 'session=1';
  const app = new Hono()
    .get('/login', (c) => c.html('', 200, { 'Set-Cookie': 'session=1' }))
    .mount('/admin/jobs', createDashboard({ repository, authorize }));
  const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false });
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  const page = await open(`${origin}/login`);
  for (const [path, button, paused] of [
    ['/admin/jobs', 'Pause', true],
    ['/admin/jobs/', 'Resume', false],
  ]) {
    await page.goto(origin + path);
    await press(page, button);
    await until(async () => (await inspector.status('default')).paused === paused);
  }
});

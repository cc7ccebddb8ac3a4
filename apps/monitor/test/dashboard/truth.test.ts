// The dashboard never shows as current, or as so, what is not.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { defineCommand, handle } from '@keelq/core';
import { createDashboard, toNodeHandler } from '@keelq/monitor';
import { startNode, tempDir, until } from '@keelq/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { follow, heading, open, poll, press, redis, row, shows, visit } from './chromium.js';
import { Mail, Report, startSite } from './site.js';

const many = (count, make) => Array.from({ length: count }, (_, n) => make(n));

test('a part that fails is marked as old, and after signing out nothing comes back', async () => {
  const site = await startSite(redis);
  await site.work();
  await site.bus.dispatch(Mail({}), { id: 'private', delayMs: 1e6 });
  const page = await visit(site, '');
  for (const [route, api, text] of [
    ['', 'activity', 'Keeping up'],
    ['commands', 'commands', 'private'],
  ]) {
    await page.goto(`${site.url}/#/${route}`);
    await shows(page, text);
    await page.route(`**/api/${api}*`, (request) => request.fulfill({ status: 500 }));
    await poll(page);
    await heading(page, 'Part of this page is not updating');
    expect(await page.getByText('Live', { exact: true }).count()).toBe(0);
    expect(await page.getByRole('button', { name: 'Pause' }).first().isDisabled()).toBe(true);
    await page.unrouteAll();
    await poll(page);
    await page.getByText('Live', { exact: true }).waitFor();
  }

  await press(page, 'Sign out');
  await heading(page, 'Enter the token');
  await site.close();
  await page.getByLabel('Token').fill('anything');
  await press(page, 'Sign in');
  await shows(page, 'did not answer');
  expect(await page.getByText('private').count()).toBe(0);
});

test('a quiet queue that fails is not hidden by a busy one, and slots are counted as they are', async () => {
  const Quick = defineCommand('quick');
  const site = await startSite(redis, { handlers: [handle(Quick, () => sleep(2))] });
  const { bus, inspector, counts, work } = site;
  await bus.dispatchMany([...many(2000, () => Quick()), ...many(40, () => Report({ fail: 'no' }))]);
  await work({ concurrency: 10 });
  await until(async () => {
    const { workers, counts } = await inspector.status('default');
    for (const { busySlots } of workers) expect(busySlots).toBeLessThanOrEqual(10);
    return counts.ready + counts.running === 0 && (await inspector.history('reports')).length > 0;
  });
  await bus.dispatchMany(many(10, (n) => ({ command: Report({ hold: 1 }), options: { id: `held-${n}` } })));
  await until(async () => (await counts('reports')).running === 10);
  const page = await visit(site, '');
  await heading(page, 'Commands are failing');
  await row(page, /^reports Failing/).waitFor();
  await row(page, /^default Keeping up/).waitFor();
  await page.getByLabel('Queue', { exact: true }).selectOption('default');
  await shows(page.getByRole('region', { name: 'Live workers' }), '10 / 10');
  await page.goto(`${site.url}/#/?queue=unused`);
  await shows(page, '“unused” has no commands and no workers');
});

test("a killed worker's commands are stalled, on the page and in the metrics", async () => {
  const site = await startSite(redis);
  const args = [redis.url, site.prefix];
  const worker = startNode(new URL('doomed-worker.js', import.meta.url).pathname, { args, cwd: tempDir() });
  onTestFinished(() => worker.kill('SIGKILL'));
  await site.bus.dispatchMany(many(5, () => Mail({})));
  await until(async () => (await site.counts()).running === 5, { timeoutMs: 60_000 });
  await worker.kill('SIGKILL');
  await until(async () => (await site.inspector.status('default')).stalled === 5);
  const page = await visit(site, '');
  await heading(page, 'Stalled');
  expect(await page.getByRole('region', { name: 'Summary' }).innerText()).toMatch(/Running\s+0\s+Stalled\s+5/);
  const metrics = await (await fetch(`${site.url}/metrics`)).text();
  expect(metrics).toContain('keelq_stalled_commands{queue="default"} 5');
  expect(Number(/^keelq_oldest_ready_seconds\{queue="default"\} (.*)/m.exec(metrics)[1])).toBeGreaterThan(0);
});

test('ready commands are listed in run order, each once, while a worker takes some', async () => {
  const Gated = defineCommand('gated');
  let [allowed, started] = [0, 0];
  const run = async () => {
    const turn = ++started;
    await until(() => turn <= allowed, { timeoutMs: 120_000 });
  };
  const site = await startSite(redis, { handlers: [handle(Gated, run)] });
  onTestFinished(() => {
    allowed = 1000;
  });
  await site.bus.dispatchMany(many(150, (n) => ({ command: Gated(), options: { id: `id-${n}` } })));
  await site.work({ concurrency: 1, prefetch: false });
  await until(() => started === 1);
  await site.bus.dispatch(Gated(), { id: 'urgent', priority: 10, delayMs: 1 });
  const page = await visit(site, 'commands?state=ready');
  const seen = [];
  for (const number of [1, 2, 3]) {
    await shows(page, `Page ${number}`);
    await page.locator('.row-link').first().waitFor();
    seen.push(...(await page.locator('.row-link .mono').allTextContents()));
    allowed += 10;
    await until(() => started === allowed + 1);
    if (number < 3) await press(page, 'Next');
  }
  expect(seen).toEqual(['urgent', ...many(149, (n) => `id-${n + 1}`)]);
});

test('look-alike ids differ, a cancelled run is marked, and a missing handler goes with its commands', async () => {
  const Deaf = defineCommand('deaf');
  const { promise: released, resolve: release } = withResolvers();
  const site = await startSite(redis, { handlers: [handle(Deaf, () => released)] });
  onTestFinished(release);
  const { bus, inspector, counts, work } = site;
  await bus.dispatchMany(['a b', 'a  b', 'a b ', 'a\tb'].map((id) => ({ command: Deaf(), options: { id } })));
  await bus.dispatch({ name: 'stranger', payload: 1 }, { id: 'stranger' });
  await work();
  await until(async () => (await counts()).running === 4 && (await inspector.status('default')).unhandled.length > 0);
  const page = await visit(site, '');
  await heading(page, 'A handler is missing');
  await inspector.apply('cancel', 'default', ['stranger', 'a b']);
  await poll(page);
  await heading(page, 'Keeping up');
  await follow(page, '4 running in default');
  await row(page, /a b Cancelling/).waitFor();
  expect((await page.locator('.row-link .mono').allInnerTexts()).sort()).toEqual(['a b', 'a b␣', 'a\\u0009b', 'a␣␣b']);
  await page.goto(`${site.url}/#/?id=absent&in=default`);
  await shows(page, 'No command has this id');
});

test('the time behind an ordering key is not counted as a wait', async () => {
  const { bus, inspector, counts, work, api } = await startSite(redis);
  for (const id of ['first', 'second']) await bus.dispatch(Mail({ hold: 1 }), { id, orderingKey: 'key' });
  await work();
  await until(async () => (await counts()).running === 1);
  await inspector.setPaused('default', true);
  await sleep(300);
  const releasedAt = Date.now();
  await inspector.apply('cancel', 'default', ['first']);
  await until(async () => (await counts()).ready === 1);
  const [{ oldestReadyMs }] = (await (await api('queues')).json()).queues;
  expect(oldestReadyMs).toBeLessThanOrEqual(Date.now() - releasedAt + 1);
});

test('a redirect to a login on another origin means "not signed in"', async () => {
  const { repository } = await startSite(redis);
  let signedIn = true;
  const authorize = () => signedIn || Response.redirect(`http://localhost:${server.address().port}/login`);
  const server = createServer(toNodeHandler(createDashboard({ repository, authorize }))).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const page = await open(`http://127.0.0.1:${server.address().port}/`, {
    alsoAllowed: `http://localhost:${server.address().port}`,
  });
  await shows(page, 'Nothing here yet');
  signedIn = false;
  await poll(page);
  await heading(page, 'You are not signed in');
});

function withResolvers() {
  let resolve: () => void;
  const promise = new Promise((done) => {
    resolve = done;
  });
  return { promise, resolve };
}

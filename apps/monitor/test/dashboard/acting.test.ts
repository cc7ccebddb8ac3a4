// The dashboard changes only what the operator chose, and saw.
import { defineCommand, handle } from '@keelq/core';
import { until } from '@keelq/testkit';
import { expect, test } from 'vitest';
import { follow, press, redis, row, search, shows, visit } from './chromium.js';
import { Mail, Report, startSite } from './site.js';

const delayed = (count, options = () => ({})) =>
  Array.from({ length: count }, (_, n) => ({
    command: Mail({}),
    options: { id: `id-${n}`, delayMs: 1e6 * (n + 1), ...options(n) },
  }));

/** As a person does it: the second click comes after the page has had time to change. */
async function doubleClick(page, button, changed) {
  const { x, y, width, height } = await button.boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
  await changed();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
}

test('a double click acts once, and an action leaves what has moved on', async () => {
  const site = await startSite(redis);
  const { bus, inspector, counts, fail, work } = site;
  await fail(['a', 'b', 'c']);
  await bus.dispatchMany(delayed(3));
  await work();
  const page = await visit(site, 'commands?state=delayed');
  const writes = [];
  page.on('request', (request) => request.method() === 'POST' && writes.push(request.postDataJSON()));
  const first = row(page, 'id-0');
  await doubleClick(page, first.getByRole('button', { name: 'Run now' }), () => first.waitFor({ state: 'detached' }));
  await doubleClick(page, page.getByRole('button', { name: 'Pause' }), () => shows(page, 'Resume'));

  await follow(page, /^Failed/);
  const [moved, stays] = (await inspector.list({ queue: 'default', state: 'failed' })).commands;
  for (const { id } of [moved, stays]) await page.getByLabel(`Select ${id}`).check();
  expect(writes).toMatchObject([{ ids: ['id-0'] }, { paused: true }]);
  await inspector.apply('retry', 'default', [moved.id]);
  await press(page.locator('.toolbar'), 'Delete');
  await press(page, 'Yes, delete');
  await shows(page, 'Deleted 1 command, and left 1');
  expect(await inspector.find('default', moved.id)).toMatchObject({ state: 'ready' });
  expect(await counts()).toMatchObject({ delayed: 2, failed: 1 });
});

test('a group is counted under its filter, and a command that comes after the count is left', async () => {
  const site = await startSite(redis);
  const { bus, counts, work } = site;
  await work();
  await bus.dispatchMany(delayed(1200, (n) => ({ tenant: n % 2 ? 'odd' : 'even' })));
  const page = await visit(site, 'commands?state=delayed&tenant=odd');
  await press(page, 'Cancel all');
  await page.getByText('600 delayed commands of the tenant “odd” in “default”', { exact: true }).waitFor();
  await bus.dispatch(Mail({}), { id: 'late', tenant: 'odd', delayMs: 5e5 });
  await press(page, 'Yes, cancel');
  await shows(page, 'Cancelled 600 commands');
  expect(await counts()).toMatchObject({ delayed: 601 });
  expect(await site.inspector.find('default', 'late')).toMatchObject({ state: 'delayed' });

  await press(page, 'Cancel all');
  await page.getByText('1 delayed command of').waitFor();
  await page.goBack();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
});

test('"Run all now" keeps the due order', async () => {
  const ran = [];
  const Note = defineCommand('note');
  const site = await startSite(redis, { handlers: [handle(Note, (due) => void ran.push(due))] });
  const dues = Array.from({ length: 700 }, (_, n) => (n * 337) % 700);
  await site.bus.dispatchMany(dues.map((due) => ({ command: Note(due), options: { delayMs: 1e6 * (due + 1) } })));
  await site.work({ concurrency: 1 });
  const page = await visit(site, 'commands?state=delayed');
  await press(page, 'Run all now');
  await press(page.getByRole('dialog'), 'Run now');
  await until(() => ran.length === 700);
  expect(ran).toEqual(dues.toSorted((a, b) => a - b));
});

test('ticks, the page and the focus survive paging, a reload and Back', async () => {
  const site = await startSite(redis);
  await site.work();
  await site.bus.dispatchMany(delayed(102));
  const page = await visit(site, 'commands?state=delayed');
  await page.getByLabel('Select id-7', { exact: true }).check();
  await page.getByRole('button', { name: 'Next' }).focus();
  await page.keyboard.press('Enter');
  await page.getByLabel('Select id-70').check();
  await press(page.locator('.toolbar'), 'Cancel');
  await press(page, 'Yes, cancel');
  await shows(page, 'Cancelled 2 commands');

  await page.reload();
  await follow(page, 'id-60');
  await press(page.getByRole('dialog'), 'Close');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await page.getByRole('button', { name: 'Next' }).focus();
  await page.keyboard.press('Enter');
  await shows(page, 'id-101');
  expect(await page.evaluate(() => document.activeElement.textContent.trim())).toBe('Next');
  await press(row(page, 'id-101'), 'Run now');
  await shows(page, 'This page is empty now');
  await page.goBack();
  await shows(page, 'Page 2');
  await page.goBack();
  await shows(page, 'Page 1');
});

test('a search stays on its queue, and finds every name however far back', async () => {
  const site = await startSite(redis);
  const { bus, inspector, work } = site;
  await bus.dispatchMany([Mail({}), ...Array.from({ length: 600 }, () => Report({}))]);
  await bus.dispatch(Mail({}), { queue: 'reports', id: 'behind' });
  await bus.dispatch({ name: 'resend-email', payload: 1, queue: 'reports' });
  for (const queue of ['default', 'reports']) await inspector.setPaused(queue, true);
  await work();
  const page = await visit(site, 'commands?queue=reports');
  await search(page, 'SEND-');
  await row(page, 'behind').waitFor();
  expect(await page.getByLabel('Queue', { exact: true }).inputValue()).toBe('reports');
  const matches = await page
    .getByRole('region', { name: /Matches/ })
    .getByRole('link')
    .allTextContents();
  expect(matches).toEqual([
    'resend-email 1 ready in reports',
    'send-email 1 ready in default',
    'send-email 1 ready in reports',
  ]);
  await search(page, 'order-404');
  await shows(page, 'No command has this id');
});

test('failures are grouped by what would mend them, and a cut list says so', async () => {
  const site = await startSite(redis);
  const letters = (n) => String.fromCharCode(103 + Math.floor(n / 20), 103 + (n % 20));
  const thrice = (make) => [0, 1, 2].map(make);
  await site.fail([
    ...[401, 402, 503].flatMap((status) => thrice(() => `HTTP ${status}`)),
    ...thrice((n) => `Mailbox ${['ada', 'bo', 'cy'][n]}@example.com does not exist`),
    ...Array.from({ length: 120 }, (_, n) => `No ${letters(n)}`),
  ]);
  const page = await visit(site, 'failures');
  await shows(page, 'These are the 100 largest of 124 groups');
  await row(page, /does not exist.* 3 /).waitFor();
  await press(row(page, 'HTTP 402'), 'Retry all');
  await shows(page, '3 failed send-email commands');
  await press(page.getByRole('dialog'), 'Retry');
  await shows(page, 'Retried 3 commands');
});

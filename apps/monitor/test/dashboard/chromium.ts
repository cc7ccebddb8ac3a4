import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { startRedis } from '@keelq/testkit';
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';

const { CHROMIUM_BIN, PATH = '' } = process.env;
const names = ['chromium', 'chromium-browser', 'google-chrome'];
const executablePath =
  CHROMIUM_BIN || names.flatMap((name) => PATH.split(delimiter).map((dir) => join(dir, name))).find(existsSync);

if (!executablePath) throw new Error("The dashboard's browser tests need Chromium. Install it, or set CHROMIUM_BIN.");

export const [redis, browser] = await Promise.all([
  startRedis(),
  chromium.launch({ executablePath, args: ['--disable-gpu'] }),
]);
afterAll(() => Promise.all([browser.close(), redis.close()]));

/** Fails the test on a script error, a breach of the content security policy or a request to another origin. */
export async function open(link, { alsoAllowed, ...options } = {}) {
  const page = await browser.newPage({ reducedMotion: 'reduce', ...options });
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
  page.on(
    'request',
    (request) =>
      [new URL(link).origin, alsoAllowed].includes(new URL(request.url()).origin) || faults.push(request.url()),
  );
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(link);
  return page;
}

/** Signs in, and goes to a route such as `commands?state=failed`. */
export async function visit({ link, url }, route, options) {
  const page = await open(link, options);
  await page.getByRole('navigation', { name: 'Pages' }).waitFor();
  await page.goto(`${url}/#/${route}`);
  return page;
}

export const heading = (page, name) => page.getByRole('heading', { name, exact: true }).waitFor();
export const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();
export const follow = (page, name) => page.getByRole('link', { name }).first().click();
export const shows = (scope, text) => scope.getByText(text).first().waitFor();
export const row = (page, name) => page.getByRole('row', { name });
/** Has the page poll now, as it does when its tab is shown again. */
export const poll = (page) => page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));

export async function search(page, text) {
  await page.getByLabel('Search by id or name').fill(text);
  await page.keyboard.press('Enter');
}

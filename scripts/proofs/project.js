import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { startNode, startRedis, tempDir } from '@keelq/testkit';
import { chromium } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { run, SHELL_ENV } from '../run.js';
import { PUBLISHED, ROOT } from '../workspaces.js';

const APP = join(ROOT, 'scripts/proofs/app');

export const INSTALL = ['npm', 'install', '--prefer-offline', '--no-audit', '--no-fund'];

/** Where `npm run tarballs` puts a package. */
export const tarballOf = ({ name, version }) =>
  join(ROOT, `tarballs/${name.slice(1).replace('/', '-')}-${version}.tgz`);
export const TARBALLS = PUBLISHED.map(({ manifest }) => tarballOf(manifest));
export const tarballsOf = (...names) =>
  names.map((name) => tarballOf(PUBLISHED.find(({ manifest }) => manifest.name === `@keelq/${name}`).manifest));

/** An empty folder outside the checkout, with these packages installed. */
export async function install(...packages) {
  const folder = tempDir();
  writeFileSync(join(folder, 'package.json'), '{}');
  await run(folder, [...INSTALL, ...packages]);
  return folder;
}

/** Copies in the small app, with the strictest settings that a user might compile it with. */
export function addApp(folder, adapt) {
  for (const name of readdirSync(APP)) writeFileSync(join(folder, name), adapt(readFileSync(join(APP, name), 'utf8')));
  const compilerOptions = {
    module: 'nodenext',
    target: 'es2022',
    types: ['node'],
    outDir: 'built',
    strict: true,
    exactOptionalPropertyTypes: true,
    noUncheckedIndexedAccess: true,
    skipLibCheck: false,
  };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
}

/** A server for this test alone, and ways to run programs in `cwd` against it. A concurrent test passes its own hook. */
export async function withRedis(cwd, onFinished = onTestFinished, moreEnv = {}) {
  const redis = await startRedis();
  onFinished(() => redis.close());
  const env = { ...SHELL_ENV, REDIS_URL: redis.url, ...moreEnv };
  return {
    run: (...command) => run(cwd, command, env),
    start(file, ...args) {
      const child = startNode(join(cwd, file), { cwd, args, env });
      onFinished(() => child.kill('SIGKILL'));
      return child;
    },
    /** Waits for a worker to print `text`, and expects it to stop cleanly with nothing left in the hashes. */
    async finish(worker, text, ending = { code: 0, signal: null }) {
      await worker.waitForOutput(text, { timeoutMs: 60_000 });
      expect(await worker.kill(), worker.stderr).toEqual(ending);
      expect(await redis.call('EXISTS', 'command:pending', 'command:failed')).toBe(0);
    },
  };
}

/** Opens the dashboard in Chromium, and expects it to list the worker with every file loaded. */
export async function expectDashboard(link, workerPid) {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
    ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM_BIN || onPath.find(existsSync);
  if (!executablePath) throw new Error('Install Chromium, or set CHROMIUM_BIN');
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu'] });
  try {
    const page = await browser.newPage();
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('response', (response) => response.status() >= 400 && faults.push(response.url()));
    await page.goto(link);
    await page.getByRole('region', { name: 'Live workers' }).getByText(`pid ${workerPid}`).waitFor();
    expect(faults).toEqual([]);
  } finally {
    await browser.close();
  }
}

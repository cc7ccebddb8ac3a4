// Unpacks Debian's packages into the repository's cache, so that a server can be had without root or an install.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { occupy } from './ports.js';
import { until } from './until.js';

const run = promisify(execFile);

/** Names the packages to fetch. It may ask `apt-get`, whose package lists are fresh, and gets its output. */
export type PackageChoice = (aptGet: (...args: string[]) => Promise<string>) => string[] | Promise<string[]>;

export function onPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

/** Resolves with the folder that holds the packages' files. */
export async function unpackDebian(name: string, choose: PackageChoice): Promise<string> {
  const cache = fileURLToPath(new URL(`../../.cache/${name}-${process.arch}`, import.meta.url));
  if (!existsSync(cache)) await fillCacheOnce(cache, choose);
  return cache;
}

/** What a program needs in its environment to find the libraries that were unpacked with it. */
export async function librariesIn(root: string): Promise<NodeJS.ProcessEnv> {
  const parents = [join(root, 'usr/lib'), join(root, 'lib')].filter((parent) => existsSync(parent));
  const folders = await Promise.all(
    parents.map(async (parent) => (await readdir(parent)).map((name) => join(parent, name))),
  );
  return { LD_LIBRARY_PATH: folders.flat().join(delimiter) };
}

// A first test run asks from a dozen processes at once, and that many downloads would outlast the tests' time limits.
async function fillCacheOnce(cache: string, choose: PackageChoice): Promise<void> {
  // One of Linux's abstract sockets, which leave no file behind.
  const path = `\0keelq-${createHash('sha1').update(cache).digest('hex')}`;
  const lock = await until(() => occupy({ path }), { timeoutMs: 600_000, what: "another process's download" });
  try {
    if (!existsSync(cache)) await fillCache(cache, choose);
  } finally {
    lock.close();
  }
}

// It unpacks into a folder of its own and renames that into place, so that nobody sees half a cache.
async function fillCache(cache: string, choose: PackageChoice): Promise<void> {
  await mkdir(dirname(cache), { recursive: true });
  const work = await mkdtemp(`${cache}-download-`);
  try {
    await download(work, choose);
    const archives = (await readdir(work)).filter((name) => name.endsWith('.deb'));
    for (const archive of archives) await run('dpkg-deb', ['-x', archive, 'root'], { cwd: work });
    await rename(join(work, 'root'), cache);
  } catch (error) {
    if (!existsSync(cache)) throw error;
  } finally {
    await rm(work, { recursive: true, force: true });
  }
}

// Private package lists need no root, and work where the system's lists are empty or stale.
async function download(work: string, choose: PackageChoice): Promise<void> {
  await mkdir(join(work, 'lists/partial'), { recursive: true });
  await mkdir(join(work, 'cache/archives/partial'), { recursive: true });
  const options = ['-qq', '-o', `Dir::State::Lists=${work}/lists`, '-o', `Dir::Cache=${work}/cache`];
  const aptGet = async (...args: string[]): Promise<string> =>
    (await run('apt-get', [...options, ...args], { cwd: work })).stdout;
  await aptGet('update');
  await aptGet('download', ...(await choose(aptGet)));
}

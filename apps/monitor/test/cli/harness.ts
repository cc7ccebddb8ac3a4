import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createCommandBus } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';
import { startNode, startRedis, tempDir, until } from '@keelq/testkit';
import { afterAll, test as base } from 'vitest';

const PACKAGE = fileURLToPath(new URL('../..', import.meta.url));
const BIN = join(PACKAGE, 'bin/keelq.js');
export const APP = fileURLToPath(new URL('app', import.meta.url));
/** For a wait that includes the start of a process, which takes many seconds on a busy machine. */
export const SLOW = { timeoutMs: 90_000 };

export const redis = await startRedis();
afterAll(() => redis.close());
let prefixes = 0;

/** The real bin and the library, on a prefix of their own. Without `cwd: APP` there is no config. */
function createScene(server) {
  const prefix = `t${++prefixes}`;
  const repository = createRedisRepository({ url: server.url, prefix });
  const bus = createCommandBus({ repository });
  const folder = tempDir();
  const children = [];

  function start(args, { env, config = {}, ...options } = {}) {
    const variables = { REDIS_URL: server.url, KEELQ_TOKEN: undefined, MORE_CONFIG: JSON.stringify(config), ...env };
    const child = startNode(BIN, { cwd: folder, args: [...args, '--prefix', prefix], env: variables, ...options });
    children.push(child);
    return child;
  }

  async function run(args, options) {
    const child = start(args, options);
    const { code } = await child.exited;
    return { code, stdout: child.stdout, stderr: child.stderr };
  }

  return {
    server,
    prefix,
    folder,
    bus,
    repository,
    inspector: repository.inspector,
    start,
    run,
    async json(args, options) {
      const { code, stdout, stderr } = await run([...args, '--json'], options);
      if (code !== 0) throw new Error(`keelq ${args.join(' ')} exited with ${code}: ${stderr}`);
      return JSON.parse(stdout);
    },
    async monitor(args = [], options = {}) {
      const child = start(['monitor', ...args], { cwd: APP, ...options });
      await child.waitForOutput('"event":"started"', SLOW);
      return child;
    },
    add: (name, id, payload = null, options = {}) => bus.dispatch({ name, payload }, { id, ...options }),
    async addFailed(name, id, error = 'broken', queue = 'default') {
      await bus.dispatch({ name, payload: null, queue }, { id });
      await repository.markAsFailed(id, error);
    },
    counts: async (queue = 'default') => (await repository.inspector.status(queue)).counts,
    async close() {
      await Promise.all(children.map((child) => child.kill('SIGKILL')));
      await repository.close();
    },
  };
}

export const test = base.extend({
  /** Makes a scene on the shared server or, given options, on one of its own. */
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's dependencies from this pattern
  openScene: async ({}, use) => {
    const opened = [];
    await use(async (options) => {
      const scene = createScene(options ? await startRedis(options) : redis);
      opened.push(scene);
      return scene;
    });
    for (const scene of opened) {
      await scene.close();
      if (scene.server !== redis) await scene.server.close();
    }
  },
  scene: async ({ openScene }, use) => use(await openScene()),
}).concurrent;

export function logOf(child) {
  const whole = child.stdout.split('\n').slice(0, -1);
  return whole.filter((line) => line.startsWith('{')).map((line) => JSON.parse(line));
}

export function logged(child, fields) {
  const matches = (entry) => Object.entries(fields).every(([key, value]) => entry[key] === value);
  return until(() => logOf(child).find(matches), { what: JSON.stringify(fields), ...SLOW });
}

/** A zombie counts as ended: in a container nothing may collect orphans. */
export function isAlive(pid) {
  try {
    if (process.platform === 'linux') return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).startsWith('Z');
  } catch {
    return false;
  }
}

/** A user's project, with keelq in its own node_modules. */
export function createProject(files = {}) {
  const folder = tempDir();
  mkdirSync(join(folder, 'node_modules/@keelq'), { recursive: true });
  symlinkSync(PACKAGE, join(folder, 'node_modules/@keelq/monitor'));
  for (const name of ['@keelq/core', '@keelq/postgres-repo', 'redis']) {
    symlinkSync(join(PACKAGE, 'node_modules', name), join(folder, 'node_modules', name));
  }
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

import { join } from 'node:path';
import { librariesIn, onPath, unpackDebian } from './debian.js';

const PACKAGES = ['redis-server', 'redis-tools', 'libjemalloc2', 'liblzf1', 'libatomic1'];

/** A server executable and the environment it needs. */
interface Binary {
  path: string;
  env?: NodeJS.ProcessEnv;
}

let unpacked: Promise<Binary> | undefined;

/** Finds a server: `REDIS_SERVER_BIN`, then PATH, then Debian's packages unpacked into the repository's cache. */
export async function findServer(): Promise<Binary> {
  const path = process.env.REDIS_SERVER_BIN || onPath('redis-server') || onPath('valkey-server');
  if (path) return { path };
  if (!onPath('apt-get')) throw new Error(`No Redis server found. ${installAdvice()}`);
  unpacked ??= fromDebianPackages();
  return unpacked;
}

function installAdvice(): string {
  const install = process.platform === 'darwin' ? 'Run "brew install redis"' : 'Install redis-server or valkey-server';
  return `${install}, or set REDIS_SERVER_BIN to a server's path.`;
}

async function fromDebianPackages(): Promise<Binary> {
  const root = await unpackDebian('redis', () => PACKAGES).catch((cause) => {
    throw new Error(`No Redis server found, and apt-get could not fetch one. ${installAdvice()}`, { cause });
  });
  return { path: join(root, 'usr/bin/redis-server'), env: await librariesIn(root) };
}

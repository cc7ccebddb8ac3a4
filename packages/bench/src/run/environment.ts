import { readFile } from 'node:fs/promises';
import { arch, availableParallelism, cpus, totalmem, type } from 'node:os';
import type { Environment } from '../report/results.js';
import { infoField } from '../workloads/server-info.js';
import type { Lab } from './lab.js';

const PEERS = ['bullmq', 'ioredis', 'bee-queue', 'groupmq', 'graphile-worker', '@dbos-inc/dbos-sdk', 'openworkflow'];
const PACKAGES = ['@keelq/core', 'redis', ...PEERS];

/** Read from the file, since not every package exports its manifest. */
async function versionOf(name: string): Promise<[string, string]> {
  const manifest = await readFile(new URL(`../../node_modules/${name}/package.json`, import.meta.url), 'utf8');
  return [name, JSON.parse(manifest).version];
}

export async function describeEnvironment(lab: Lab): Promise<Environment> {
  const info = await (await lab.emptyServer()).call<string>('INFO', 'server');
  const valkey = infoField(info, 'valkey_version');
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  return {
    machine: `${cpus()[0]?.model.trim()}, ${availableParallelism()} cores, ${memory}, ${type()} ${arch()}`,
    server: valkey ? `Valkey ${valkey}` : `Redis ${infoField(info, 'redis_version')}`,
    node: process.versions.node,
    packages: Object.fromEntries(await Promise.all(PACKAGES.map(versionOf))),
  };
}

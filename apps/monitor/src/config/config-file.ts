import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { checkInteger, checkKnown, invalidOption, messageOf } from '@keelq/core/storage';
import type { CommonFlags } from '../cli/flags.js';
import { CONFIG_KEYS, type KeelqConfig } from './config.js';

export const CONFIG_FILES = ['keelq.config.ts', 'keelq.config.js', 'keelq.config.mjs'] as const;
const LONGEST_GRACE_MS = 7 * 86_400_000;

export function findConfig(): string | undefined {
  return CONFIG_FILES.find((name) => existsSync(name));
}

/** The config that `--config` names, else the one in the current folder, else an empty one. */
export async function loadConfig({ config }: CommonFlags): Promise<KeelqConfig> {
  const file = config ?? findConfig();
  if (!file) return {};
  if (!existsSync(file)) throw new Error(`The config file ${file} does not exist`);
  try {
    const { importDefault } = await import('./import-module.js');
    return check(await importDefault(resolve(file)));
  } catch (cause) {
    const reason = messageOf(cause).replace(/\nRequire stack:\n- (.*)[\s\S]*/, ' from $1');
    throw new Error(`Cannot load ${file}: ${reason.trim()}${placeOf(cause)}`, { cause });
  }
}

/** For the verbs that run handlers. With none, a worker would only put every command back. */
export async function loadConfigWithHandlers(flags: CommonFlags): Promise<KeelqConfig> {
  const file = flags.config ?? findConfig();
  if (!file) {
    const names = CONFIG_FILES.join(', ');
    throw new Error(`No config file in ${process.cwd()} (${names}). Write one with "keelq init", or pass --config`);
  }
  const config = await loadConfig(flags);
  if (!config.handlers || config.handlers.length === 0) {
    throw new Error(`${file} has no handlers. List them as handlers: [handle(YourCommand, ...)]`);
  }
  return config;
}

function check(exported: unknown): KeelqConfig {
  if (typeof exported !== 'object' || exported === null || Array.isArray(exported)) {
    throw invalidOption('Its default export', 'an object such as { handlers }', exported);
  }
  const config: KeelqConfig = { ...exported };
  checkKnown('The config', config, CONFIG_KEYS);
  const { graceMs, url, client } = config;
  if (graceMs !== undefined) checkInteger('graceMs', graceMs, 0, LONGEST_GRACE_MS);
  for (const key of ['onEvent', 'redact', 'decode'] as const) {
    if (config[key] !== undefined && typeof config[key] !== 'function')
      throw invalidOption(key, 'a function', config[key]);
  }
  if (url !== undefined && client !== undefined) throw new Error('Give url or client, not both');
  return config;
}

/** The first line of the user's own code in the stack, since a one-line message has no room for the rest. */
function placeOf(error: unknown): string {
  const frames = String((error as Error | undefined)?.stack).matchAll(
    /^\s+at (?:.*\()?(?:file:\/\/)?(\/.*):(\d+):\d+\)?$/gm,
  );
  const own = [...frames].find(([, path = '']) => !/\/(node_modules|dist)\//.test(path));
  return own ? ` (${relative('.', own[1] as string)}:${own[2]})` : '';
}

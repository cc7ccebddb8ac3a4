import type { BusOptions, WorkerOptions } from '@keelq/core';
import type { MigrateOptions } from '@keelq/migrator';
import type { RedisRepositoryOptions } from '@keelq/redis-repo';
import type { DashboardOptions } from '../http/dashboard.js';

export const BUS_KEYS = [
  'handlers',
  'middleware',
  'codecs',
  'onEvent',
  'fallback',
  'maxPayloadBytes',
  'maxWaiting',
  'keepCompleted',
  'keepFailed',
] as const;
export const WORKER_KEYS = ['concurrency', 'queues', 'leaseMs', 'prefetch', 'limits', 'schedules'] as const;
export const REPOSITORY_KEYS = [
  'url',
  'tls',
  'client',
  'prefix',
  'allowEviction',
  'waitForReplicas',
  'onCorrupt',
] as const;
export const MIGRATION_KEYS = ['decode', 'rename'] as const;
export const CONFIG_KEYS = [
  ...BUS_KEYS,
  ...WORKER_KEYS,
  ...REPOSITORY_KEYS,
  ...MIGRATION_KEYS,
  'outbox',
  'graceMs',
  'redact',
];

/** What `keelq.config.ts` exports by default. */
export interface KeelqConfig
  extends Pick<BusOptions, (typeof BUS_KEYS)[number] | 'outbox'>,
    Pick<WorkerOptions, (typeof WORKER_KEYS)[number]>,
    Partial<Pick<RedisRepositoryOptions, (typeof REPOSITORY_KEYS)[number]>>,
    Pick<MigrateOptions, (typeof MIGRATION_KEYS)[number]>,
    Pick<DashboardOptions, 'redact'> {
  /** How long running commands have to finish when the monitor stops. Default 25,000. */
  readonly graceMs?: number;
}

/** Gives a config its type. A plain object works too. */
export function defineConfig(config: KeelqConfig): KeelqConfig {
  return config;
}

/** The part of a config that one library takes. */
export function pick<Key extends keyof KeelqConfig>(config: KeelqConfig, keys: readonly Key[]): Pick<KeelqConfig, Key> {
  const present = keys.filter((key) => config[key] !== undefined);
  return Object.fromEntries(present.map((key) => [key, config[key]])) as Pick<KeelqConfig, Key>;
}

export function graceOf({ graceMs = 25_000 }: KeelqConfig): number {
  return graceMs;
}

export function queuesOf({ queues }: KeelqConfig): readonly string[] | undefined {
  return queues && (Array.isArray(queues) ? queues : Object.keys(queues));
}

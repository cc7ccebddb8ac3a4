import { checkName, DEFAULT_QUEUE, invalidOption } from '@keelq/core/storage';

/** Every key of a queue. docs/architecture.md says what each holds. */
export const KEY_NAMES = [
  'pending',
  'failed',
  'meta',
  'ready',
  'ranked',
  'delayed',
  'suspects',
  'stale',
  'large',
  'routes',
  'lanes',
  'running',
  'leases',
  'workers',
  'aborts',
  'progress',
  'signal',
  'notes',
  'expiries',
  'starts',
  'failures',
  'groups',
  'history',
  'unhandled',
] as const;

export type KeyName = (typeof KEY_NAMES)[number];

export type QueueKeys = Readonly<Record<KeyName, string>> & {
  /** A list that one waiting client blocks on is this, followed by its own id. */
  readonly inbox: string;
};

export function checkPrefix(prefix: unknown): string {
  const checked = checkName('prefix', prefix);
  // After an empty hash tag, Cluster hashes the whole key, and a queue's keys would lie in different slots.
  if (/^[^{]*\{\}/.test(checked)) throw invalidOption('prefix', 'free of an empty hash tag', prefix);
  return checked;
}

export function keysOf(prefix: string, queue: string, cluster: boolean): QueueKeys {
  const base = queue === DEFAULT_QUEUE && !cluster ? prefix : `${prefix}:{${queue}}`;
  return Object.fromEntries([
    ...KEY_NAMES.map((name) => [name, `${base}:${name}`]),
    ['inbox', `${base}:inbox:`],
  ]) as QueueKeys;
}

/** The set of the named queues. */
export function registryKey(prefix: string): string {
  return `${prefix}:queues`;
}

import { checkName, DEFAULT_QUEUE, invalidOption } from '@keelq/core/storage';

interface KeyFacts {
  /** The end of the key's name on the server, if that is not its name here. */
  readonly storedAs?: string;
  /** It is absent unless a feature is in use, and an exchange asks about it. One call asks about all such keys. */
  readonly optional?: true;
}

const ORDINARY: KeyFacts = {};
const OPTIONAL: KeyFacts = { optional: true };

/**
 * Every key of a queue. The Lua names them as `K.pending` and so on, and each script is given just the ones it uses.
 * docs/architecture.md says what each holds.
 */
export const KEYS = {
  pending: ORDINARY,
  failed: ORDINARY,
  meta: ORDINARY,
  heads: OPTIONAL,
  failedHeads: ORDINARY,
  routing: OPTIONAL,

  ready: ORDINARY,
  stale: OPTIONAL,
  lines: OPTIONAL,
  lineStates: ORDINARY,
  ring: OPTIONAL,
  held: OPTIONAL,
  waits: ORDINARY,
  ordering: { storedAs: 'lanes' },
  debounces: ORDINARY,
  delayed: OPTIONAL,
  rankedDelayed: ORDINARY,
  dueLines: ORDINARY,
  dueBands: OPTIONAL,
  waiting: OPTIONAL,
  timers: OPTIONAL,
  alarm: OPTIONAL,

  running: ORDINARY,
  ghosts: OPTIONAL,
  aborts: OPTIONAL,
  workers: ORDINARY,
  presence: ORDINARY,
  leases: ORDINARY,
  holdings: ORDINARY,
  offers: ORDINARY,

  declarations: ORDINARY,
  windows: ORDINARY,
  tenantReady: ORDINARY,
  tenantRunning: OPTIONAL,
  tenantRules: OPTIONAL,

  progress: OPTIONAL,
  logs: OPTIONAL,
  runs: OPTIONAL,
  failures: ORDINARY,
  groups: ORDINARY,
  completed: ORDINARY,
  results: ORDINARY,
  kept: ORDINARY,
  retention: ORDINARY,
  watchers: OPTIONAL,
  followers: ORDINARY,
  events: ORDINARY,
  history: ORDINARY,
  activity: ORDINARY,

  schedules: ORDINARY,
  ticks: OPTIONAL,
  tickClock: ORDINARY,
  journals: OPTIONAL,
  journalKeys: ORDINARY,
  journalValues: ORDINARY,
  parents: OPTIONAL,
  mail: OPTIONAL,
  senders: ORDINARY,

  notes: ORDINARY,
  expiries: ORDINARY,

  // Only the upgrade from format 1 uses these.
  oldRanked: { storedAs: 'ranked' },
  oldSuspects: { storedAs: 'suspects' },
  oldLarge: { storedAs: 'large' },
  oldRoutes: { storedAs: 'routes' },
  oldStarts: { storedAs: 'starts' },
  oldSignal: { storedAs: 'signal' },
  oldUnhandled: { storedAs: 'unhandled' },
} satisfies Record<string, KeyFacts>;

export type KeyName = keyof typeof KEYS;

export type QueueKeys = Readonly<Record<KeyName, string>>;

/** What the names in `notes` start with. */
export const NOTE = { write: 'w:', dedupe: 'd:', mark: 'm:', epoch: 'g:', ending: 'n:', lateEnding: 'l:' } as const;

export function factsOf(name: KeyName): KeyFacts {
  return KEYS[name];
}

export function checkPrefix(prefix: unknown): string {
  const checked = checkName('prefix', prefix);
  // After an empty hash tag, Cluster hashes the whole key, and a queue's keys would lie in different slots.
  if (/^[^{]*\{\}/.test(checked)) throw invalidOption('prefix', 'free of an empty hash tag', prefix);
  return checked;
}

export function keysOf(prefix: string, queue: string, tagged: boolean): QueueKeys {
  const base = queue === DEFAULT_QUEUE && !tagged ? prefix : `${prefix}:{${queue}}`;
  const names = Object.keys(KEYS) as KeyName[];
  return Object.fromEntries(names.map((name) => [name, `${base}:${factsOf(name).storedAs ?? name}`])) as QueueKeys;
}

/** The set of the named queues. */
export function registryKey(prefix: string): string {
  return `${prefix}:queues`;
}

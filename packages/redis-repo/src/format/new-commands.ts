import type { NewCommand } from '@keelq/core/storage';

/** What `admission.lua` gets beside a command's record. */
export interface AdmissionOptions
  extends Partial<
    Pick<NewCommand, 'idGiven' | 'delayMs' | 'runAt' | 'dedupeMs' | 'ownWindowUntil' | 'attempts' | 'tick'>
  > {
  readonly debounce?: { readonly waitMs: number; readonly maxWaitMs?: number } & Pick<NewCommand, 'ageMs' | 'row'>;
  readonly watch?: { readonly channel: string; readonly token: string };
}

/**
 * What each field of a command asks of storage. A field that is added to `NewCommand` must be added here, or the source
 * does not compile, so the quick way of storing can never drop a feature.
 *
 * - `record`: it is only written into the record.
 * - `check`: the script must look at it, but the command may still go straight to a worker.
 * - `route`: it decides where the command waits.
 */
const FIELDS = {
  id: 'record',
  name: 'record',
  queue: 'record',
  payload: 'record',
  metadata: 'record',
  maxAttempts: 'record',
  keep: 'record',
  parking: 'record',
  original: 'record',
  idGiven: 'check',
  dedupeMs: 'check',
  ownWindowUntil: 'check',
  watch: 'check',
  mark: 'check',
  attempts: 'check',
  priority: 'route',
  orderingKey: 'route',
  tenant: 'route',
  delayMs: 'route',
  runAt: 'route',
  debounce: 'route',
  ageMs: 'check',
  row: 'check',
  tick: 'route',
} as const satisfies Record<keyof NewCommand, 'record' | 'check' | 'route'>;

/** The most that any of the commands asks for. */
export function demandOf(commands: readonly NewCommand[]): 'record' | 'check' | 'route' {
  let demand: 'record' | 'check' = 'record';
  for (const command of commands) {
    for (const field in command) {
      const value = command[field as keyof NewCommand];
      const kind = FIELDS[field as keyof NewCommand];
      if (kind === 'record' || value === undefined || value === false) continue;
      if (kind === 'route') return kind;
      demand = 'check';
    }
  }
  return demand;
}

export function admissionOptions(command: NewCommand, channel: string): AdmissionOptions {
  const { idGiven, delayMs, runAt, dedupeMs, ownWindowUntil, attempts, tick, debounce, watch } = command;
  return {
    idGiven,
    delayMs,
    runAt,
    dedupeMs,
    ownWindowUntil,
    attempts,
    tick,
    debounce: debounce && {
      waitMs: debounce.waitMs,
      maxWaitMs: debounce.maxWaitMs,
      ageMs: command.ageMs,
      row: command.row,
    },
    watch: watch === undefined ? undefined : { channel, token: watch },
  };
}

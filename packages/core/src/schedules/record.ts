/*
 * What core keeps in a stored schedule's `definition`. It holds the encoded command, so any worker of the queue can
 * fire the schedule without the code that defined it.
 */
import type { BusConfig } from '../bus/config.js';
import { decodePayload } from '../codec/payload.js';
import { toPolicy } from '../command/definition.js';
import { type Outgoing, prepare } from '../dispatch/outgoing.js';
import { KeelqError } from '../errors.js';
import { type Keep, resolveKeep } from '../storage/retention.js';
import type { Overlap, StoredSchedule, Tick } from '../storage/schedules.js';
import type { Timing } from './calendar.js';
import type { Missed, Schedule } from './schedule.js';

export interface ScheduleRecord {
  readonly timing: Timing;
  readonly overlap: Overlap;
  readonly missed: Missed;
  /** The command's name. */
  readonly command: string;
  /** Encoded. */
  readonly payload: string;
  readonly keep?: Keep;
  readonly tenant?: string;
  readonly priority?: number;
  /** Set when it came from a worker's options, and so lasts only while some worker declares it. */
  readonly declared?: true;
  readonly paused?: true;
  /**
   * Set once it has fallen due with no worker that declares it: when the first tick that it missed was due. The stored `nextAt` is
   * then the time at which it is forgotten.
   */
  readonly missedAt?: number;
}

/** Validates and encodes a schedule's command. */
export async function toRecord(bus: BusConfig, schedule: Schedule): Promise<{ queue: string; record: ScheduleRecord }> {
  const { timing, overlap, missed, tenant, priority } = schedule;
  const { name, queue, payload, keep } = (await prepare(bus, schedule.command)).command;
  return { queue, record: { timing, overlap, missed, command: name, payload, keep, tenant, priority } };
}

/** Undefined when the stored text is not a record. */
export function parseRecord({ definition }: StoredSchedule): ScheduleRecord | undefined {
  try {
    const record: ScheduleRecord = JSON.parse(definition);
    const { timing, command, payload } = record;
    const ticks = typeof timing.cron === 'string' || (timing.everyMs ?? 0) > 0;
    return ticks && typeof command === 'string' && typeof payload === 'string' ? record : undefined;
  } catch {
    return undefined;
  }
}

export function requireRecord(stored: StoredSchedule): ScheduleRecord {
  const record = parseRecord(stored);
  if (record) return record;
  const message = `The stored schedule ${JSON.stringify(stored.name)} is not readable. Upsert it again, or remove it`;
  throw new KeelqError('KEELQ_CORRUPT_COMMAND', message);
}

/** The command of one tick, ready for the dispatcher. The worker that runs it validates the payload again. */
export function toTickCommand(bus: BusConfig, queue: string, record: ScheduleRecord, tick: Tick): Outgoing {
  const { command: name, payload, tenant } = record;
  const policy = bus.handlers.get(name)?.policy ?? toPolicy(name, { queue });
  const id = `${tick.schedule}@${new Date(tick.time).toISOString()}`;
  // The worker that fires a tick may belong to another service, whose defaults must not decide what is kept of it.
  const keep = record.keep ?? (bus.handlers.has(name) ? resolveKeep(policy, bus) : undefined);
  return {
    command: { id, idGiven: true, name, queue, payload, keep, tenant, priority: record.priority || undefined, tick },
    policy,
    // Only dispatch middleware looks at the payload.
    input: bus.dispatchHooks.length > 0 ? decodeScheduled(bus, payload) : undefined,
    fallback: [],
  };
}

/** A queue holds other services' schedules too, whose codecs this bus may lack. */
export function decodeScheduled(bus: BusConfig, payload: string): unknown {
  try {
    return bus.codec.decode(payload);
  } catch {
    return decodePayload(payload);
  }
}

import { LIMITS } from '../limits.js';
import type { ClaimedCommand, ExchangeReply, ExchangeRequest } from '../storage/work.js';
import { type Entry, orderingKeyOf } from './entry.js';
import type { Lease } from './lease.js';
import { WHOLE_QUEUE } from './limiter.js';
import type { Queue } from './queue.js';

/** Claims up to `count` commands, as far as the limits allow: the suspects that were asked for, and then the others. */
export function claim(
  queue: Queue,
  lease: Lease,
  count: number,
  asked?: ExchangeRequest['suspects'],
): ClaimedCommand[] {
  const { limiter, ready } = queue.backlog;
  const claimed: ClaimedCommand[] = [];
  let bytes = 0;
  while (claimed.length < count && bytes < LIMITS.batchBytes && limiter.heldUntil(WHOLE_QUEUE) === undefined) {
    const suspect = asked && claimed.length < asked.count ? ready.next(lease.handles, asked.crashes) : undefined;
    const entry = suspect ?? ready.next(lease.handles);
    if (!entry) break;
    bytes += entry.command.payload.length;
    claimed.push(take(queue, lease, entry));
  }
  return claimed;
}

export function claimOnly(queue: Queue, lease: Lease, id: string): ClaimedCommand[] {
  const entry = queue.backlog.pending(id);
  return entry?.state === 'ready' || entry?.state === 'delayed' ? [take(queue, lease, entry)] : [];
}

/** Whether a claim may find work right now. */
export function mayFindWork({ backlog: { limiter, ready } }: Queue, lease: Lease): boolean {
  return ready.mayServe(lease.handles) && limiter.heldUntil(WHOLE_QUEUE) === undefined;
}

export function describeSuspects(queue: Queue, lease: Lease): ExchangeReply['suspects'] {
  const suspects = suspectsFor(queue, lease);
  const [first] = suspects.toSorted((a, b) => a.crashes - b.crashes);
  return first && { waiting: suspects.length, crashes: first.crashes, waitedMs: queue.now() - first.movedAt };
}

function suspectsFor({ backlog: { limiter, ready } }: Queue, lease: Lease): Entry[] {
  if (limiter.isPaused(WHOLE_QUEUE)) return [];
  return ready.suspects.filter(
    ({ command: { name, tenant } }) => lease.handles.has(name) && !(tenant && limiter.isPaused(tenant)),
  );
}

function take(queue: Queue, lease: Lease, entry: Entry): ClaimedCommand {
  const { id, command, createdAt, attempts, crashes, heldInCrash, error, parent, journal } = entry;
  const { name, payload, tenant, metadata, maxAttempts, keep, watch, tick } = command;
  queue.backlog.claim(entry, lease);
  lease.unstarted.add(id);
  return {
    id,
    name,
    payload,
    createdAt,
    attempts,
    crashes,
    heldInCrash,
    keyed: orderingKeyOf(command) !== undefined,
    tenant,
    error,
    metadata,
    maxAttempts,
    keep,
    awaited: watch !== undefined || parent !== undefined,
    tickAt: tick?.time,
    journaled: journal !== undefined,
  };
}

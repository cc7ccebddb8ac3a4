import type { ClaimedCommand, ExchangeReply, ExchangeRequest, Settlement } from '../storage/work.js';
import { claim, claimOnly, describeSuspects, mayFindWork } from './claim.js';
import type { Lease } from './lease.js';
import { NEVER } from './limiter.js';
import type { Queue } from './queue.js';
import type { Queues } from './queues.js';
import { settle } from './settle.js';

type Outlook = Omit<ExchangeReply, 'claimed' | 'refused' | 'wanted' | 'offered'>;

/** Settles, then claims. A request that was answered before gets the same commands and changes nothing. */
export function exchange(
  queues: Queues,
  queue: Queue,
  lease: Lease,
  request: ExchangeRequest,
): ExchangeReply | undefined {
  const { sequence, count, only } = request;
  if (sequence === lease.sequence && lease.reply) return { ...lease.reply, ...outlook(queue, lease) };
  if (sequence > lease.sequence + 1) queue.endLease(lease, 'lost');
  if (sequence !== lease.sequence + 1) return undefined;

  const unreceived = closeOffer(queue, lease, request.handed);
  if (queue.backlog.limiter.limited || request.settlements.some(pauses)) {
    for (const { id } of unreceived.splice(0).reverse()) settle(queues, queue, lease, { kind: 'release', id });
  }
  lease.unstarted = new Set([...request.unstarted, ...unreceived.map(({ id }) => id)]);
  const { refused, wanted } = settleAll(queues, queue, lease, request);
  takeReport(queue, lease, request);
  queue.backlog.promoteDue();
  const claimed = [...unreceived, ...claimAsAsked(queue, lease, request, unreceived.length)];
  const withoutSlot = request.prefetched + Math.max(0, claimed.length - Math.max(count, unreceived.length));
  const inLine = [...request.unstarted, ...claimed.map(({ id }) => id)];
  lease.prefetched = new Set(inLine.slice(inLine.length - withoutSlot));

  const present = outlook(queue, lease);
  const more = only === undefined && present.more;
  const offered = more ? undefined : openOffer(queue, lease, request, count - claimed.length);
  Object.assign(lease, { sequence, woken: false });
  lease.reply = { ...present, more, claimed, refused, wanted, offered };
  return lease.reply;
}

/** Gives the commands that were handed over and did not arrive. One that was aborted meanwhile need never start. */
function closeOffer(queue: Queue, lease: Lease, received: number): ClaimedCommand[] {
  const unreceived = lease.offer?.handed.slice(received) ?? [];
  lease.offer = undefined;
  return unreceived.filter(({ id }) => {
    const aborted = lease.aborted.has(id) ? lease.claims.get(id) : undefined;
    if (aborted) queue.endAborted(aborted);
    return !aborted;
  });
}

function pauses(settlement: Settlement): boolean {
  return settlement.kind === 'retry' && settlement.pause !== undefined;
}

function settleAll(
  queues: Queues,
  queue: Queue,
  lease: Lease,
  { settlements }: ExchangeRequest,
): { refused: string[]; wanted: string[] } {
  const outcomes = { applied: [] as string[], refused: [] as string[], wanted: [] as string[] };
  for (const settlement of settlements.toSorted((a, b) => Number(a.kind === 'done') - Number(b.kind === 'done'))) {
    outcomes[settle(queues, queue, lease, settlement)].push(settlement.id);
  }
  return outcomes;
}

function takeReport(queue: Queue, lease: Lease, { report }: ExchangeRequest): void {
  if (!report) return;
  const { tallies, ...load } = report;
  for (const tally of tallies) queue.statistics.add(tally);
  lease.load = load;
}

function claimAsAsked(queue: Queue, lease: Lease, request: ExchangeRequest, taken: number): ClaimedCommand[] {
  const { count, ahead, only, suspects } = request;
  if (only !== undefined) return count > taken ? claimOnly(queue, lease, only) : [];
  const asked = suspects && { ...suspects, count: Math.min(suspects.count, count - taken) };
  return claim(queue, lease, count - taken + (queue.backlog.limiter.limited ? 0 : ahead), asked);
}

function openOffer(queue: Queue, lease: Lease, { offer }: ExchangeRequest, freeSlots: number): number | undefined {
  if (offer === undefined || freeSlots <= 0) return undefined;
  lease.offer = { size: offer === 'handoff' && !queue.backlog.limiter.limited ? freeSlots : 0, handed: [] };
  return lease.offer.size;
}

function outlook(queue: Queue, lease: Lease): Outlook {
  const now = queue.now();
  const dueAt = queue.nextDueAfter(now);
  return {
    now,
    aborted: [...lease.aborted],
    more: mayFindWork(queue, lease),
    wakeInMs: dueAt === NEVER ? undefined : dueAt - now,
    limited: queue.backlog.limiter.limited,
    followed: queue.backlog.audience.followed,
    schedulesDue: queue.schedules.hasDue,
    suspects: describeSuspects(queue, lease),
  };
}

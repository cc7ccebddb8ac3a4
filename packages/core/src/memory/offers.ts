/*
 * How a worker hears of changes between its exchanges. After any change to a queue, each lease's last reply is compared
 * with the present. New commands go straight to a worker with an open offer, and anything else that the worker would
 * act on wakes it.
 */
import type { ExchangeReply } from '../storage/work.js';
import { claim, describeSuspects, mayFindWork } from './claim.js';
import type { Lease } from './lease.js';
import { NEVER } from './limiter.js';
import type { Queue } from './queue.js';

export function tellWorkers(queue: Queue): void {
  for (const lease of [...queue.leases.values()]) {
    if (!lease.reply || lease.woken) continue;
    handOver(queue, lease);
    if (hasNews(queue, lease, lease.reply)) lease.wake();
  }
}

function handOver(queue: Queue, lease: Lease): void {
  const { offer } = lease;
  if (!offer || queue.backlog.limiter.limited) return;
  const position = offer.handed.length;
  if (position === offer.size || !mayFindWork(queue, lease)) return;
  queue.backlog.promoteDue();
  const commands = claim(queue, lease, offer.size - position);
  if (commands.length === 0) return;
  offer.handed.push(...commands);
  lease.options.onHandoff(lease.id, { offer: lease.sequence, position, now: queue.now(), commands });
}

function hasNews(queue: Queue, lease: Lease, told: ExchangeReply): boolean {
  const toldDueAt = told.wakeInMs === undefined ? NEVER : told.now + told.wakeInMs;
  return (
    lease.aborted.size > told.aborted.length ||
    queue.backlog.limiter.limited !== told.limited ||
    queue.nextDueAfter(told.now) < toldDueAt ||
    (queue.schedules.hasDue && !told.schedulesDue) ||
    (lease.offer !== undefined && hasWorkNews(queue, lease, told))
  );
}

function hasWorkNews(queue: Queue, lease: Lease, told: ExchangeReply): boolean {
  const suspects = describeSuspects(queue, lease);
  if (suspects && (suspects.waiting > (told.suspects?.waiting ?? 0) || suspects.crashes !== told.suspects?.crashes)) {
    return true;
  }
  return mayFindWork(queue, lease);
}

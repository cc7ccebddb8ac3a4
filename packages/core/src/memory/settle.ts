import type { Spawn } from '../storage/journal.js';
import type { Settlement } from '../storage/work.js';
import type { NewCommand } from '../storage/writer.js';
import type { Departure } from './backlog.js';
import { addLogs, addRun, type Claim, type Entry, isCancelling } from './entry.js';
import type { ParentLink } from './journal.js';
import type { Lease } from './lease.js';
import { WHOLE_QUEUE } from './limiter.js';
import { ACTIONS } from './overrides.js';
import type { Queue } from './queue.js';
import type { Queues } from './queues.js';
import { store } from './store.js';

type Kind<Name> = Extract<Settlement, { kind: Name }>;

const KEEPS_CLAIM: readonly Settlement['kind'][] = ['failing', 'report', 'journal'];

export function settle(
  queues: Queues,
  queue: Queue,
  lease: Lease,
  settlement: Settlement,
): 'applied' | 'refused' | 'wanted' {
  const claim = lease.claims.get(settlement.id);
  if (!claim) return 'refused';
  if (!claim.entry || lease.aborted.has(claim.id)) {
    if (!KEEPS_CLAIM.includes(settlement.kind)) queue.endAborted(claim);
    return 'refused';
  }
  if (lacksDetails(queue, claim.entry, settlement)) return 'wanted';
  apply(queues, queue, claim.entry, settlement);
  return 'applied';
}

function lacksDetails({ backlog: { audience } }: Queue, entry: Entry, settlement: Settlement): boolean {
  const isAwaited = audience.isWatched(entry.id) || entry.parent !== undefined;
  if (settlement.kind === 'done') return isAwaited || audience.followed || entry.journal !== undefined;
  return settlement.kind === 'succeeded' && settlement.withheld === true && isAwaited;
}

function apply(queues: Queues, queue: Queue, entry: Entry, settlement: Settlement): void {
  if ('attempts' in settlement) entry.attempts = settlement.attempts;
  if ('run' in settlement) addRun(entry, settlement.run);
  if ('erase' in settlement) entry.journal?.erase(settlement.erase);
  queue.backlog.audience.changed(entry.id);
  switch (settlement.kind) {
    case 'done':
      entry.attempts += 1;
      finish(queue, entry, { reason: 'succeeded' });
      break;
    case 'succeeded':
      entry.attempts = settlement.run.attempt;
      finish(queue, entry, { ...settlement, reason: 'succeeded' });
      break;
    case 'failed':
      finish(queue, entry, { ...settlement, reason: 'failed' });
      break;
    case 'corrupt':
      failAsCorrupt(queue, entry, settlement);
      break;
    case 'release':
      queue.backlog.goBack(entry, { to: 'head' });
      break;
    case 'retry':
      retry(queue, entry, settlement);
      break;
    case 'suspend':
      suspend(queue, entry, settlement);
      break;
    case 'failing':
      Object.assign(entry, { error: settlement.error, crashes: 0, heldInCrash: false });
      break;
    case 'report':
      if (settlement.progress !== undefined) (entry.claim as Claim).progress = settlement.progress;
      addLogs(entry, settlement.logs);
      break;
    case 'journal':
      changeJournal(queues, queue, entry, settlement);
  }
}

function finish({ backlog }: Queue, entry: Entry, departure: Departure): void {
  const claim = entry.claim as Claim;
  backlog.leave(entry, departure);
  backlog.endClaim(claim);
}

/** An unreadable command is kept as its bytes alone. */
function failAsCorrupt(queue: Queue, entry: Entry, { error }: Kind<'corrupt'>): void {
  const original = Buffer.from(entry.command.payload).toString('base64');
  const remains = { id: entry.id, idGiven: true, queue: queue.name, name: '', payload: '', original };
  entry.attempts = 0;
  entry.crashes = 0;
  finish(queue, entry, { reason: 'failed', error, remains });
}

function retry({ backlog, now }: Queue, entry: Entry, settlement: Kind<'retry'>): void {
  const { delayMs, pause, error } = settlement;
  const scope = pause === 'queue' ? WHOLE_QUEUE : pause && entry.command.tenant;
  if (scope !== undefined) backlog.limiter.pauseFor(scope, delayMs);
  Object.assign(entry, { crashes: 0, heldInCrash: false, error });
  if (settlement.run) backlog.publish(entry, 'retrying', settlement);
  backlog.goBack(entry, { to: 'tail', dueAt: now() + delayMs });
}

function suspend({ backlog }: Queue, entry: Entry, { wakeAt, signals }: Kind<'suspend'>): void {
  Object.assign(entry, { crashes: 0, heldInCrash: false });
  backlog.goBack(entry, { to: 'wait', dueAt: wakeAt });
  if ((entry.journal?.signals ?? 0) > signals) backlog.goBack(entry, { to: 'head' });
}

function changeJournal(queues: Queues, queue: Queue, entry: Entry, change: Kind<'journal'>): void {
  const journal = queue.backlog.journalOf(entry);
  for (const [key, value] of change.put ?? []) journal.put(key, value);
  if (change.resetAttempts) Object.assign(entry, { attempts: 0, error: undefined });
  if (change.spawn) spawn(queues, queue, entry, change.spawn);
}

function spawn(queues: Queues, queue: Queue, parent: Entry, children: Spawn): void {
  const journal = queue.backlog.journalOf(parent);
  journal.spawn(children, (command, report) => {
    const home = queues.use(command.queue);
    const link = { queue: queue.name, id: parent.id, journal, group: children.group, report };
    const child = (children.resume ? resumed(home, command, link) : undefined) ?? stored(home, command);
    if (!child) return undefined;
    child.parent = link;
    // A child that stands for other dispatches too is left to run. So is the one that has replaced it.
    const isOwn = (): boolean => home.backlog.pending(child.id) === child && !child.otherParents;
    return { id: child.id, cancel: () => void (isOwn() && ACTIONS.cancel(home, child)) };
  });
}

/** The earlier child with this id, retried if it had failed. A command that merely has the id is someone else's. */
function resumed(queue: Queue, { id }: NewCommand, link: ParentLink): Entry | undefined {
  const earlier = queue.backlog.entries.get(id);
  if (earlier?.parent?.journal !== link.journal || earlier.parent.group === link.group) return undefined;
  if (earlier.state === 'failed') ACTIONS.retry(queue, earlier);
  const pending = queue.backlog.pending(id);
  return pending && !isCancelling(pending) ? pending : undefined;
}

function stored(queue: Queue, command: NewCommand): Entry | undefined {
  const outcome = store(queue, command);
  if (outcome.as === 'duplicate') return undefined;
  const { entry } = outcome;
  if (entry.parent) entry.otherParents = [...(entry.otherParents ?? []), entry.parent];
  return entry;
}

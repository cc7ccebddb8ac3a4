import { Backlog } from './backlog.js';
import type { Clock } from './clock.js';
import type { Claim } from './entry.js';
import { ExpiringMap } from './expiring-map.js';
import type { Lease } from './lease.js';
import { NEVER, WHOLE_QUEUE } from './limiter.js';
import { compareText, endOf } from './lines.js';
import { ScheduleBook } from './schedule-book.js';
import { Statistics } from './statistics.js';

/** What is remembered of the rows that relays have sent from one database. */
export interface RelaySource {
  epoch: number;
  readonly marks: Set<string>;
}

/** Everything that storage keeps for one queue. */
export class Queue {
  readonly name: string;
  readonly now: () => number;
  readonly atOneMoment: Clock['atOneMoment'];
  /** Says that the workers may need to hear of something. */
  readonly changed: () => void;
  readonly backlog: Backlog;
  readonly schedules: ScheduleBook;
  readonly statistics: Statistics;
  /** When each window ends. */
  readonly dedupeWindows: ExpiringMap<number>;
  readonly relaySources = new Map<string, RelaySource>();
  readonly leases = new Map<string, Lease>();

  constructor(name: string, { now, atOneMoment }: Clock, onChange: (queue: Queue) => void) {
    this.name = name;
    this.now = now;
    this.atOneMoment = atOneMoment;
    this.changed = () => onChange(this);
    this.backlog = new Backlog(now, this.changed);
    this.schedules = new ScheduleBook(now);
    this.statistics = new Statistics(now);
    this.dedupeWindows = new ExpiringMap(now);
  }

  /** The first moment after `time` at which something falls due, or `NEVER`. */
  nextDueAfter(time: number): number {
    const { states, ready, limiter } = this.backlog;
    const dueTimes = [states.delayed, states.waiting].map((lines) => lines.page(1, endOf(time))[0]?.rank ?? NEVER);
    // No claim asks for the suspects of a paused tenant, so `ready` never learns of that hold.
    const scopes =
      ready.lines.size === 0 ? [] : [WHOLE_QUEUE, ...ready.suspects.flatMap(({ command }) => command.tenant ?? [])];
    const openings = scopes.map((scope) => limiter.heldUntil(scope) ?? NEVER);
    return Math.min(...dueTimes, ...openings, ready.nextOpening(time), this.schedules.nextCall(time));
  }

  addLease(lease: Lease): void {
    this.leases.set(lease.id, lease);
    this.#adoptDeclaredLimits();
  }

  /** Puts the lease's commands back at the head, first those that had started, oldest first, and then the others in order. */
  endLease(lease: Lease, how: 'lost' | 'left'): void {
    if (!this.leases.delete(lease.id)) return;
    const started = [...lease.claims.values()].filter(({ id }) => !lease.unstarted.has(id)).sort(byCreation);
    const unstarted = [...lease.unstarted].flatMap((id) => lease.claims.get(id) ?? []);
    for (const claim of [...started, ...unstarted].reverse()) {
      const { id, entry } = claim;
      if (!entry || lease.aborted.has(id)) {
        this.endAborted(claim);
        continue;
      }
      if (how === 'lost') entry.heldInCrash = true;
      if (how === 'lost' && !lease.unstarted.has(id)) entry.crashes += 1;
      this.backlog.goBack(entry, { to: 'head' });
    }
    this.#adoptDeclaredLimits();
  }

  /** Lets go of a command that an operator has cancelled or removed, now that its handler has ended. */
  endAborted(claim: Claim): void {
    if (claim.entry) this.backlog.leave(claim.entry, { reason: 'cancelled', keep: claim.entry.command.keep });
    this.backlog.endClaim(claim);
  }

  /** Tenants that the earlier limits held back get another look. */
  limitsChanged(): void {
    this.backlog.ready.reopenThrough(NEVER);
    this.changed();
  }

  #adoptDeclaredLimits(): void {
    const declared = [...this.leases.values()].flatMap(({ options }) => options.limits.get(this.name) ?? []).at(-1);
    if (declared === this.backlog.limiter.declared) return;
    this.backlog.limiter.declared = declared;
    this.limitsChanged();
  }
}

/** Generated ids sort in the order in which they were made, which decides within one millisecond. */
function byCreation(a: Claim, b: Claim): number {
  return (a.entry?.createdAt ?? 0) - (b.entry?.createdAt ?? 0) || compareText(a.id, b.id);
}

/*
 * The commands that may run, and the order in which they are served.
 *
 * Commands of one priority and tenant form a line. Each line that is not empty has a turn in a ring, which sorts by
 * priority and then by who was served longest ago. A claim takes the head of the first line and sends that line to the
 * back. Two things keep a claim from looking twice at work that it cannot take:
 *
 * - The turn of a tenant that is held back is parked outside its ring, and rejoins at the back when the hold may be over.
 * - A command whose name the worker does not handle is set aside, in lines that have a ring of their own for that name.
 *   It keeps its position, so the commands of a name stay in order.
 *
 * Suspects have rings too, for each name and count of crashes, since only a claim that asks for them gets them.
 */
import { LIMITS } from '../limits.js';
import { SUSPECT_CRASHES } from '../storage/work.js';
import type { Entry } from './entry.js';
import { type Limiter, NEVER } from './limiter.js';
import { compareText, endOf, Lines } from './lines.js';
import { byPlace, lastOf, type Place, SortedSet } from './sorted-set.js';

/** Ordinary lines rank by their negated priority, and these two kinds follow them all. */
const ASIDE = LIMITS.priority + 1;
const SUSPECTS = LIMITS.priority + 2;

/** The key of the ring of ordinary lines. The others go by the name that they were set aside for, or by `suspectRing`. */
const MAIN_RING = '';

/** No name has a line break, so this is never taken for one. */
function suspectRing(name: string, crashes: number): string {
  return `${name}\n${crashes}`;
}

/** A line's place in its ring. Its rank is the negated priority, which suspects do not have. */
interface Turn extends Place {
  readonly ring: string;
  readonly tenant: string | undefined;
  readonly lineRank: number;
  readonly line: string;
}

/** The parked turns of a tenant. Its rank is the time at which they rejoin. */
interface Hold extends Place {
  readonly tenant: string;
  readonly turns: Set<Turn>;
}

const byAge = (a: Entry, b: Entry): number => a.readyAt - b.readyAt || compareText(a.id, b.id);

export class ReadyCommands {
  readonly lines = new Lines<Entry>();
  /** All of them, and those of each tenant, with the longest wait first. */
  readonly oldest = new SortedSet<Entry>(byAge);
  readonly byTenant = new Map<string, SortedSet<Entry>>();
  readonly #limiter: Limiter;
  readonly #turns = new Map<string, Turn>();
  readonly #rings = new Map<string, SortedSet<Turn, Place>>();
  readonly #holds = new Map<string, Hold>();
  readonly #holdsByEnd = new SortedSet<Hold, Place>(byPlace);
  #counter = 0;

  constructor(limiter: Limiter) {
    this.#limiter = limiter;
  }

  /** There are never more than the workers held when they crashed, so callers may look through them all. */
  get suspects(): Entry[] {
    return this.lines.page(Number.POSITIVE_INFINITY, { ...endOf(SUSPECTS), position: Number.MIN_SAFE_INTEGER });
  }

  get namesSetAside(): string[] {
    return [...new Set([...this.#turns.values()].flatMap(({ ring, lineRank }) => (lineRank === ASIDE ? ring : [])))];
  }

  /** The caller has set its position. */
  add(entry: Entry): void {
    const { name, priority = 0, tenant } = entry.command;
    if (entry.crashes >= SUSPECT_CRASHES) {
      const ring = suspectRing(name, entry.crashes);
      this.#join(entry, ring, SUSPECTS, `${ring}\n${tenant ?? ''}`);
    } else this.#join(entry, MAIN_RING, 0 - priority, tenant ?? '');
    this.oldest.add(entry);
    if (tenant === undefined) return;
    const own = this.byTenant.get(tenant) ?? new SortedSet<Entry>(byAge);
    own.add(entry);
    this.byTenant.set(tenant, own);
  }

  delete(entry: Entry): void {
    this.#quit(entry);
    this.oldest.delete(entry);
    const { tenant = '' } = entry.command;
    const own = this.byTenant.get(tenant);
    own?.delete(entry);
    if (own?.size === 0) this.byTenant.delete(tenant);
  }

  /** Whether `next` may find something. */
  mayServe(handles: ReadonlySet<string>): boolean {
    return this.#firstTurn(handles, undefined) !== undefined;
  }

  /** Uses up a turn, and gives the command that the caller must now claim. With `crashes`, it is such a suspect. */
  next(handles: ReadonlySet<string>, crashes?: number): Entry | undefined {
    for (let turn = this.#firstTurn(handles, crashes); turn; turn = this.#firstTurn(handles, crashes)) {
      if (this.#parkIfHeld(turn)) continue;
      const entry = this.lines.head(turn.lineRank, turn.line) as Entry;
      if (turn.ring === MAIN_RING && this.#setAsideIfNeeded(entry, handles)) continue;
      this.#leaveRing(turn);
      this.#joinRing(turn);
      return entry;
    }
    return undefined;
  }

  /** Lets a tenant's lines rejoin. If it is still held back, the next claim parks them again. */
  reopen(tenant: string): void {
    const hold = this.#holds.get(tenant);
    if (!hold) return;
    this.#holds.delete(tenant);
    this.#holdsByEnd.delete(hold);
    for (const turn of hold.turns) this.#joinRing(turn);
  }

  /** Reopens the tenants whose holds end by then. `NEVER` reopens them all. */
  reopenThrough(time: number): void {
    const holds = this.#holdsByEnd;
    while (holds.first && holds.first.rank <= time) this.reopen(holds.first.tenant);
  }

  /** When the first hold that ends after `time` does so. */
  nextOpening(time: number): number {
    return this.#holdsByEnd.page(1, lastOf(time))[0]?.rank ?? NEVER;
  }

  #firstTurn(handles: ReadonlySet<string>, crashes: number | undefined): Turn | undefined {
    const asked = crashes === undefined ? undefined : new Set([...handles].map((name) => suspectRing(name, crashes)));
    let best: Turn | undefined;
    for (const [ring, { first }] of this.#rings) {
      if (asked ? !asked.has(ring) : ring !== MAIN_RING && !handles.has(ring)) continue;
      if (!best || byPlace(first as Turn, best) < 0) best = first;
    }
    return best;
  }

  #parkIfHeld(turn: Turn): boolean {
    const { tenant } = turn;
    const until = tenant === undefined ? undefined : this.#limiter.heldUntil(tenant);
    if (tenant === undefined || until === undefined) return false;
    this.#leaveRing(turn);
    let hold = this.#holds.get(tenant);
    if (!hold) {
      hold = { tenant, turns: new Set(), rank: until, position: ++this.#counter };
      this.#holds.set(tenant, hold);
      this.#holdsByEnd.add(hold);
    }
    hold.turns.add(turn);
    return true;
  }

  /** A command that the worker does handle also goes aside if others like it are there, or it would overtake them. */
  #setAsideIfNeeded(entry: Entry, handles: ReadonlySet<string>): boolean {
    const { name, priority = 0, tenant = '' } = entry.command;
    const line = `${name}\n${priority}\n${tenant}`;
    if (handles.has(name) && !this.#turns.has(turnKey(ASIDE, line))) return false;
    this.#quit(entry);
    this.#join(entry, name, ASIDE, line);
    return true;
  }

  #join(entry: Entry, ring: string, lineRank: number, line: string): void {
    entry.rank = lineRank;
    entry.line = line;
    this.lines.add(entry);
    if (this.#turns.has(turnKey(lineRank, line))) return;
    const { priority = 0, tenant } = entry.command;
    const turn = { ring, tenant, lineRank, line, rank: lineRank === SUSPECTS ? 0 : 0 - priority, position: 0 };
    this.#turns.set(turnKey(lineRank, line), turn);
    this.#joinRing(turn);
  }

  #quit(entry: Entry): void {
    const { rank, line } = entry;
    this.lines.delete(entry);
    const turn = this.#turns.get(turnKey(rank, line));
    if (!turn || this.lines.head(rank, line)) return;
    this.#turns.delete(turnKey(rank, line));
    const hold = this.#holds.get(turn.tenant ?? '');
    if (!hold?.turns.delete(turn)) this.#leaveRing(turn);
    else if (hold.turns.size === 0) this.reopen(hold.tenant);
  }

  #joinRing(turn: Turn): void {
    const ring = this.#rings.get(turn.ring) ?? new SortedSet<Turn, Place>(byPlace);
    turn.position = ++this.#counter;
    ring.add(turn);
    this.#rings.set(turn.ring, ring);
  }

  #leaveRing(turn: Turn): void {
    const ring = this.#rings.get(turn.ring) as SortedSet<Turn, Place>;
    ring.delete(turn);
    if (ring.size === 0) this.#rings.delete(turn.ring);
  }
}

function turnKey(rank: number, line: string): string {
  return `${rank}\n${line}`;
}

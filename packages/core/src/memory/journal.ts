import { LIMITS } from '../limits.js';
import {
  type ChildEntry,
  type GroupEntry,
  type JournalPage,
  NOTIFICATIONS_KEPT,
  type Spawn,
} from '../storage/journal.js';
import type { Ending } from '../storage/results.js';
import type { NewCommand } from '../storage/writer.js';
import { compareText } from './lines.js';
import { SortedSet } from './sorted-set.js';

const PAGE_ENTRIES = 1000;

/** How a child reaches the command whose step dispatched it. */
export interface ParentLink {
  readonly queue: string;
  readonly id: string;
  readonly journal: Journal;
  readonly group: string;
  /** Only the first call counts for the group. A later success, after an operator's retry, is kept for the next. */
  report(ending: Ending): void;
}

/** A child that was stored. */
export interface Child {
  readonly id: string;
  cancel(): void;
}

/** Stores a child that is to call `report` when it ends. Undefined when it is a duplicate. */
type StoreChild = (command: NewCommand, report: ParentLink['report']) => Child | undefined;

/** The steps, notifications and children of one command. `storage/journal.ts` describes the keys. */
export class Journal {
  signals = 0;
  readonly #onSignal: () => void;
  readonly #values = new Map<string, string>();
  readonly #keys = new SortedSet<string>(compareText);
  readonly #openChildren = new Map<string, Child>();
  /** By queue and id, the successes of children that had failed first. */
  readonly #lateEndings = new Map<string, Ending>();
  #notifications = 0;

  constructor(onSignal: () => void) {
    this.#onSignal = onSignal;
  }

  put(key: string, value: string): void {
    if (!this.#values.has(key)) {
      this.#keys.add(key);
      if (key.startsWith('note/')) this.#notifications += 1;
    }
    this.#values.set(key, value);
  }

  erase(keys: readonly string[] = []): void {
    for (const key of keys) {
      if (!this.#values.delete(key)) continue;
      this.#keys.delete(key);
      if (key.startsWith('note/')) this.#notifications -= 1;
    }
  }

  read(prefix: string, after: string | undefined): JournalPage {
    const resumes = after !== undefined && after >= prefix;
    const exact = !resumes && this.#values.has(prefix) ? [prefix] : [];
    const keys = [...exact, ...this.#keys.page(PAGE_ENTRIES + 1, resumes ? after : prefix)];
    const matching = keys.filter((key) => key.startsWith(prefix));
    const entries: [string, string][] = [];
    let bytes = 0;
    for (const key of matching) {
      if (entries.length === PAGE_ENTRIES || bytes >= LIMITS.batchBytes) break;
      const value = this.#values.get(key) as string;
      entries.push([key, value]);
      bytes += value.length;
    }
    return { entries, more: entries.length < matching.length, signals: this.signals };
  }

  /** False when the journal is full. */
  notify(topic: string, value: string, now: number): boolean {
    if (this.#notifications >= NOTIFICATIONS_KEPT) return false;
    this.put(`note/${topic}/${String(this.signals + 1).padStart(12, '0')}.${now}`, value);
    this.#signal();
    return true;
  }

  spawn({ group, children, last, failFast, resume }: Spawn, store: StoreChild): void {
    const first = this.#group(group).spawned;
    const spawned = first + children.length;
    this.#changeGroup(group, { spawned, failFast, total: last ? spawned : undefined });
    for (const [offset, command] of children.entries()) {
      const index = first + offset;
      const key = childKey(group, index);
      const lateEnding = resume ? this.#takeLateEnding(command) : undefined;
      const report = (ending: Ending): void => {
        if (this.#openChildren.delete(key)) this.#endChild(group, index, ending);
        else if (ending.state === 'succeeded' && !ending.error)
          this.#lateEndings.set(`${command.queue}\n${child?.id}`, ending);
      };
      const child: Child | undefined = lateEnding ? undefined : store(command, report);
      this.put(key, JSON.stringify({ queue: command.queue, id: child?.id ?? command.id } satisfies ChildEntry));
      if (child) this.#openChildren.set(key, child);
      else this.#endChild(group, index, lateEnding ?? 'duplicate');
    }
  }

  #takeLateEnding({ queue, id }: NewCommand): Ending | undefined {
    const ending = this.#lateEndings.get(`${queue}\n${id}`);
    this.#lateEndings.delete(`${queue}\n${id}`);
    return ending;
  }

  cancelChildren(): void {
    for (const child of [...this.#openChildren.values()]) child.cancel();
  }

  #endChild(group: string, index: number, ending: Ending | 'duplicate'): void {
    const key = childKey(group, index);
    this.put(key, JSON.stringify({ ...JSON.parse(this.#values.get(key) as string), ending }));
    const { ended, failed, firstFailed = index } = this.#group(group);
    const succeeded = ending !== 'duplicate' && ending.state === 'succeeded';
    this.#changeGroup(group, succeeded ? { ended: ended + 1 } : { ended: ended + 1, failed: failed + 1, firstFailed });
  }

  #group(group: string): GroupEntry {
    const text = this.#values.get(`group/${group}`);
    return text === undefined ? { spawned: 0, ended: 0, failed: 0, failFast: false } : JSON.parse(text);
  }

  #changeGroup(group: string, change: Partial<GroupEntry>): void {
    const before = this.#group(group);
    const after = { ...before, ...change };
    this.put(`group/${group}`, JSON.stringify(after));
    if (isDecided(after) && !isDecided(before)) this.#signal();
  }

  #signal(): void {
    this.signals += 1;
    this.#onSignal();
  }
}

function childKey(group: string, index: number): string {
  return `child/${group}/${String(index).padStart(7, '0')}`;
}

function isDecided({ ended, total, failed, failFast }: GroupEntry): boolean {
  return ended === total || (failFast && failed > 0);
}

/*
 * One run's view of its command's journal. The records are read once, before the first step, and not at all for a
 * command that has no journal yet.
 *
 * `signals` is taken from that first read. Everything else is read later, so any notification or child that this run
 * did not see has raised storage's count above it, and a suspension with the old count ends at once.
 */
import type { GroupEntry, JournalChange, JournalPage } from '../storage/journal.js';
import type { StoredError } from '../storage/stored-error.js';
import type { StepHost } from './step-host.js';
import {
  arrivalOf,
  errorKey,
  GROUP_PREFIX,
  notePrefix,
  pagesOf,
  parseEntry,
  parseStepKey,
  recordKey,
  STEP_PREFIX,
  type StepRecord,
} from './step-record.js';
import { STEP_LIMITS } from './steps.js';

type Entry = JournalPage['entries'][number];

interface NoteTurn {
  readonly taken?: Entry;
  readonly rest: readonly Entry[];
}

export class StepJournal {
  readonly records = new Map<string, StepRecord>();
  readonly errors = new Map<string, StoredError>();
  signals = 0;
  /** Undefined once the records are there. */
  loading: Promise<void> | undefined;
  readonly #host: StepHost;
  #valueBytes = 0;
  #lastOrder = 0;
  #lastEndOrder = 0;
  /** Set when a step has used up the command's attempts in this run, so that the next step needs new ones. */
  #attemptsSpent = false;
  #groups: Promise<Map<string, GroupEntry>> | undefined;
  #notes: Map<string, Promise<NoteTurn>> | undefined;

  constructor(host: StepHost) {
    this.#host = host;
    if (host.journaled) this.loading = this.#load();
  }

  async #load(): Promise<void> {
    let signals: number | undefined;
    for await (const page of this.pages(STEP_PREFIX)) {
      signals ??= page.signals;
      for (const [key, text] of page.entries) {
        const { name, isError } = parseStepKey(key);
        if (isError) this.errors.set(name, parseEntry(key, text));
        else this.records.set(name, parseEntry(key, text));
      }
    }
    for (const { order, endOrder = 0, value, results = [] } of this.records.values()) {
      this.#lastOrder = Math.max(this.#lastOrder, order);
      this.#lastEndOrder = Math.max(this.#lastEndOrder, endOrder);
      this.#valueBytes += Buffer.byteLength((value ?? '') + results.join(''));
    }
    this.signals = signals ?? 0;
    this.loading = undefined;
  }

  pages(prefix: string): AsyncGenerator<JournalPage> {
    return pagesOf((start, after) => this.#host.read(start, after), prefix);
  }

  nextOrder(): number {
    this.#lastOrder += 1;
    return this.#lastOrder;
  }

  /** Counts a value towards the command's total, or returns false if it does not fit. */
  makeRoomFor(value: string): boolean {
    const total = this.#valueBytes + Buffer.byteLength(value);
    if (total > STEP_LIMITS.totalBytes) return false;
    this.#valueBytes = total;
    return true;
  }

  /** A step that succeeds or starts to wait is progress, so the command's attempts count afresh from there. */
  save(name: string, given: StepRecord, more?: Omit<JournalChange, 'put'>): Promise<void> {
    const record = { ...given, endOrder: given.state === 'succeeded' ? ++this.#lastEndOrder : undefined };
    this.records.set(name, record);
    const resetAttempts = record.state !== 'retrying' && this.#host.attempt > 1;
    return this.#host.write({ put: [[recordKey(name), JSON.stringify(record)]], resetAttempts, ...more });
  }

  /** The attempts stay as they are, so that a command that fails by this step shows how many it had. */
  saveFailure(name: string, given: StepRecord, error: StoredError): Promise<void> {
    const record = { ...given, endOrder: undefined };
    this.records.set(name, record);
    this.#attemptsSpent = true;
    const put: Entry[] = [
      [recordKey(name), JSON.stringify(record)],
      [errorKey(name), JSON.stringify(error)],
    ];
    return this.#host.write({ put });
  }

  /** Gives a failed step its place among the endings, just before the handler first hears of it. */
  saveEndOrder(name: string): Promise<void> {
    const record = { ...(this.records.get(name) as StepRecord), endOrder: ++this.#lastEndOrder };
    this.records.set(name, record);
    return this.#host.write({ put: [[recordKey(name), JSON.stringify(record)]] });
  }

  /** Gives fresh attempts to a step that follows a failed one. Undefined when there is nothing to wait for. */
  renewAttempts(): Promise<void> | undefined {
    if (!this.#attemptsSpent || this.#host.attempt === 1) return undefined;
    return this.#host.write({ resetAttempts: true }).then(() => {
      this.#attemptsSpent = false;
    });
  }

  /** A group as it was when this run first asked for any. One read serves all the calls that wait side by side. */
  async group(name: string): Promise<GroupEntry | undefined> {
    this.#groups ??= this.readAll(GROUP_PREFIX).then(
      (entries) => new Map(entries.map(([key, text]) => [key.slice(GROUP_PREFIX.length), parseEntry(key, text)])),
    );
    return (await this.#groups).get(name);
  }

  async readAll(prefix: string): Promise<Entry[]> {
    const entries: Entry[] = [];
    for await (const page of this.pages(prefix)) entries.push(...page.entries);
    return entries;
  }

  /**
   * The oldest notification of a topic that no other step of this run has taken, unless it came after `until`. Each call
   * waits for the one before, which hands it the rest of the page.
   */
  async takeNote(topic: string, until = Number.POSITIVE_INFINITY): Promise<Entry | undefined> {
    if (!this.#host.journaled) return undefined;
    this.#notes ??= new Map();
    const earlier = this.#notes.get(topic);
    const turn = (async (): Promise<NoteTurn> => {
      const before = await earlier;
      const mustRead = !before || (before.taken && before.rest.length === 0);
      const notes = mustRead ? (await this.#host.read(notePrefix(topic), before?.taken?.[0])).entries : before.rest;
      const [oldest, ...rest] = notes;
      return oldest && arrivalOf(oldest[0]) <= until ? { taken: oldest, rest } : { rest: notes };
    })();
    this.#notes.set(topic, turn);
    return (await turn).taken;
  }
}

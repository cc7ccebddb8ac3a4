import { setTimeout as sleep } from 'node:timers/promises';
import type { PayloadCodec } from '../codec/payload.js';
import { hasCode, KeelqError } from '../errors.js';
import { generateId } from '../id.js';
import { LIMITS } from '../limits.js';
import type { CommandResult, Fate, ResultSource } from '../storage/results.js';
import { fromStoredError } from '../storage/stored-error.js';
import type { NewCommand } from '../storage/writer.js';

/** Results are announced, but an announcement can be lost and a deletion has none, so all are checked this often. */
const CHECK_EVERY_MS = 1000;
const RETRY_AFTER_MS = 250;
/** A result outlives its caller's timeout by this much. */
const KEEP_EXTRA_MS = 5000;

interface Waiter {
  readonly command: NewCommand;
  /** How many looks had been sent when the command was known to be stored. */
  storedAfter: number;
  /** The ticket of the id's earlier result, or empty, at the first look after that. */
  earlierTicket?: string;
  readonly resolve: (value: unknown) => void;
  readonly reject: (error: unknown) => void;
}

/** Waits for the results of one queue's commands, over one inbox. */
export class Requests {
  readonly #results: ResultSource;
  readonly #queue: string;
  readonly #codec: PayloadCodec;
  readonly #inbox = generateId();
  readonly #waiters = new Map<string, Set<Waiter>>();
  readonly #forget: string[] = [];
  #unchecked: string[] = [];
  #checkedAt = 0;
  #looks = 0;
  #hurry = false;
  #collecting = false;

  constructor(results: ResultSource, queue: string, codec: PayloadCodec) {
    this.#codec = codec;
    this.#results = results;
    this.#queue = queue;
  }

  /** Listens before `send` stores the command, since a worker may finish before that resolves. */
  async request(command: NewCommand, timeoutMs: number, send: () => Promise<unknown>): Promise<unknown> {
    const { id, name } = command;
    const ticket = command.idGiven ? generateId() : undefined;
    command.reply = { inbox: this.#inbox, keepMs: timeoutMs + KEEP_EXTRA_MS, ticket };
    const peers = this.#waiters.get(id) ?? new Set();
    this.#waiters.set(id, peers);
    let waiter: Waiter | undefined;
    let timer: NodeJS.Timeout | undefined;
    try {
      return await new Promise((resolve, reject) => {
        const own: Waiter = { command, storedAfter: Number.POSITIVE_INFINITY, resolve, reject };
        waiter = own;
        peers.add(own);
        const late = `No result for "${name}" (id ${id}) within ${timeoutMs} ms. The command may still run`;
        timer = setTimeout(() => reject(new KeelqError('KEELQ_REQUEST_TIMEOUT', late)), timeoutMs);
        send().then(() => {
          own.storedAfter = this.#looks;
        }, reject);
        void this.#collect();
      });
    } finally {
      clearTimeout(timer);
      peers.delete(waiter as Waiter);
      if (peers.size === 0) this.#waiters.delete(id);
    }
  }

  async #collect(): Promise<void> {
    if (this.#collecting) return;
    this.#collecting = true;
    while (this.#waiters.size > 0 || this.#forget.length > 0) {
      try {
        await this.#collectOnce();
      } catch (error) {
        const waiters = hasCode(error, 'KEELQ_CLOSED') ? [...this.#waiters.values()] : [];
        for (const waiter of waiters.flatMap((peers) => [...peers])) waiter.reject(error);
        await sleep(RETRY_AFTER_MS, undefined, { ref: false });
      }
    }
    this.#collecting = false;
  }

  async #collectOnce(): Promise<void> {
    if (this.#unchecked.length === 0 && performance.now() - this.#checkedAt >= CHECK_EVERY_MS / 2) {
      this.#unchecked = [...this.#waiters.keys()];
      this.#checkedAt = performance.now();
    }
    const check = this.#unchecked.splice(-LIMITS.batchCount);
    const forget = this.#forget.splice(-LIMITS.batchCount);
    const waitMs = this.#hurry || this.#unchecked.length > 0 || this.#forget.length > 0 ? 0 : CHECK_EVERY_MS / 2;
    this.#hurry = false;
    this.#looks += 1;
    const results = await this.#results.collect({ queue: this.#queue, inbox: this.#inbox, waitMs, check, forget });
    for (const [id, result] of results) {
      for (const waiter of this.#waiters.get(id) ?? []) this.#offer(waiter, result);
    }
    for (const id of check) if (!results.has(id)) this.#lookAgain(id);
  }

  #lookAgain(id: string): void {
    this.#unchecked.push(id);
    this.#hurry = true;
  }

  /** A look sent before the command was stored may have found nothing yet, or an earlier command with a chosen id. */
  #offer(waiter: Waiter, result: CommandResult): void {
    const { command, storedAfter } = waiter;
    const { earlier } = result;
    const current = storedAfter < this.#looks;
    if (current) waiter.earlierTicket ??= earlier === undefined ? '' : ticketOf(earlier);
    if (earlier !== undefined && isOwed(waiter, ticketOf(earlier)))
      deliver(waiter, { kind: 'done', value: earlier }, this.#codec);
    else if (result.kind === 'pending') return;
    else if (current || isOwn(command, result)) {
      deliver(waiter, result, this.#codec);
      // Others may be waiting for an id that the caller chose.
      if (result.kind === 'done' && !command.idGiven) this.#forget.push(command.id);
    } else if (storedAfter === this.#looks) this.#lookAgain(command.id);
  }
}

function ticketOf(value: string): string {
  return value.slice(0, value.indexOf(' '));
}

function isOwn({ idGiven, reply }: NewCommand, fate: Fate): boolean {
  return idGiven ? fate.kind === 'done' && ticketOf(fate.value) === reply?.ticket : fate.kind !== 'gone';
}

/** A busy id may be pending at every look. A result set aside since the waiter's first one is of a run that it shared. */
function isOwed({ command, earlierTicket }: Waiter, ticket: string): boolean {
  return ticket === command.reply?.ticket || (earlierTicket !== undefined && ticket !== earlierTicket);
}

function deliver(
  { command, resolve, reject }: Waiter,
  fate: Exclude<Fate, { kind: 'pending' }>,
  codec: PayloadCodec,
): void {
  const subject = `"${command.name}" (id ${command.id})`;
  if (fate.kind === 'done') {
    try {
      resolve(codec.decode(fate.value.slice(fate.value.indexOf(' ') + 1)));
    } catch (error) {
      reject(error);
    }
  } else if (fate.kind === 'failed') reject(fromStoredError(fate.error));
  else
    reject(new KeelqError('KEELQ_COMMAND_GONE', `${subject} was deleted or cancelled, or finished without a result`));
}

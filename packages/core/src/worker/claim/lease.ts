/*
 * Exchanges and handoffs come over two connections, so either can overtake the other, and a handoff can be lost. Each
 * handoff names its offer and its position under it. That is how a lease tells the next one from a late, an early or a
 * missing one.
 */
import type { ExchangeReply, Handoff } from '../../storage/work.js';

/**
 * What a worker knows of one lease: where its exchanges stand, the offer that the last one opened, and until when
 * storage certainly counts the lease as alive. Times are `performance.now()`'s unless they say otherwise.
 */
export class Lease {
  readonly id: string;
  /** Of the exchange that is under way, or else of the last. */
  sequence = 0;
  /** How many commands have arrived under the last exchange's offer. */
  handed = 0;
  lastHanded: string | undefined;
  /** Whether storage believes that the lease holds commands, and so expects it to be renewed. */
  holding = false;
  readonly #leaseMs: number;
  #offered: number | undefined;
  /** Handoffs that overtook the reply which opens their offer. */
  #early: Handoff[] | undefined;
  #renewedAt = 0;
  /** Storage's clock minus ours. */
  #clockOffset = 0;

  constructor(id: string, leaseMs: number) {
    this.id = id;
    this.#leaseMs = leaseMs;
  }

  get exchanging(): boolean {
    return this.#early !== undefined;
  }

  /** Whether storage will hand over or announce the next command. An offer closes when its last slot is taken. */
  get offerIsOpen(): boolean {
    return this.#offered !== undefined && (this.#offered === 0 || this.handed < this.#offered);
  }

  /** After half its length without a word from storage, a lease might end before a new command is under way. */
  isCertain(now: number): boolean {
    return now - this.#renewedAt < this.#leaseMs / 2;
  }

  toStorageTime(at: number): number {
    return Math.round(at + this.#clockOffset);
  }

  /** Closes the offer: what is still on its way under it comes back in the reply. */
  beginExchange(): void {
    this.sequence += 1;
    this.handed = 0;
    this.lastHanded = undefined;
    this.#offered = undefined;
    this.#early = [];
  }

  /** Returns the handoffs that came early, to be received now. */
  endExchange(reply: ExchangeReply, sentAt: number, now: number): Handoff[] {
    const early = this.#early ?? [];
    this.#early = undefined;
    this.#offered = reply.offered;
    this.#renewedAt = sentAt;
    // Storage read its clock before we got the reply, so our estimate of that clock is never ahead of it.
    this.#clockOffset = reply.now - now;
    return early;
  }

  /** `'missed'` means that an earlier message was lost, and only an exchange can put the commands in order. */
  receive(handoff: Handoff, now: number): 'taken' | 'ignored' | 'missed' {
    if (handoff.offer !== this.sequence) return 'ignored';
    if (this.#early) {
      this.#early.push(handoff);
      return 'ignored';
    }
    if (handoff.position !== this.handed) return 'missed';
    this.handed += handoff.commands.length;
    this.lastHanded = handoff.commands.at(-1)?.id;
    // The first handoff starts an idle lease's time, and its message may have waited behind a blocked event loop.
    if (!this.holding) this.#renewedAt = Math.min(now, handoff.now - this.#clockOffset);
    this.holding = true;
    return 'taken';
  }
}

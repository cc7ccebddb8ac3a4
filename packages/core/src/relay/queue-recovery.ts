// Knows whether one queue is failing, and puts things right when it is back: it withdraws the copies of commands that
// ran inline, and has the parked ones relayed. Each queue has its own, so one that keeps failing holds up no other.
//
// While commands are parked, new dispatches are parked behind them, or they would overtake. To end that, the relay
// first moves the bulk, and the gate then holds dispatches back while it moves the little that remains.
import type { UnconfirmedWrite } from '../dispatch/write-batcher.js';
import { hasCode } from '../errors.js';
import { LIMITS } from '../limits.js';
import type { RelaySource } from '../storage/relay-source.js';
import type { QueueRepository } from '../storage/repository.js';
import { Gate } from './gate.js';
import { QueueRelay, type RelayListener } from './queue-relay.js';
import { UNNAMED_SOURCE } from './reading.js';
import { stamp } from './ticket.js';
import { type Withdrawal, withdrawAll } from './withdrawals.js';

const PROBE_EVERY_MS = 250;

/** What the recoveries of one bus share. */
export interface RecoveryContext extends RelayListener {
  readonly repository: QueueRepository;
  readonly sources: () => RelaySource[];
  readonly onFailure: (error: unknown) => void;
  /** The queue has shown that it works. */
  readonly onSuccess: () => void;
}

export class QueueRecovery {
  readonly gate = new Gate();
  /** Set from a failure of the queue until it answers again. */
  outage: { readonly error: unknown } | undefined;
  /** True while there are parked commands that a new one must not overtake. */
  backlog = false;
  readonly #queue: string;
  readonly #context: RecoveryContext;
  readonly #relay: QueueRelay;
  readonly #withdrawals: Withdrawal[] = [];
  /** Changes whenever the backlog grows. */
  #backlogVersion = 0;
  #timer: NodeJS.Timeout | undefined;
  #round: Promise<void> | undefined;

  constructor(queue: string, context: RecoveryContext) {
    this.#queue = queue;
    this.#context = context;
    this.#relay = new QueueRelay(context.repository, queue, context);
  }

  noteFailure(error: unknown): void {
    if (this.#context.repository.writer.closed) return;
    this.outage = { error };
    this.#schedule();
    this.#context.onFailure(error);
  }

  noteBacklog(): void {
    this.backlog = true;
    this.#backlogVersion += 1;
    this.#schedule();
  }

  withdrawLater(id: string, doubt: UnconfirmedWrite): void {
    this.#withdrawals.push({ id, doubt });
    this.#schedule();
  }

  /** Starts a round of recovery, unless one is under way. Never rejects. */
  runRound(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#round ??= this.#recover()
      .catch((error) => this.noteFailure(error))
      .then(() => {
        this.#round = undefined;
        if (this.outage || this.backlog || this.#withdrawals.length > 0) this.#schedule();
      });
    return this.#round;
  }

  #schedule(): void {
    if (this.#round || this.#context.repository.writer.closed) return;
    this.#timer ??= setTimeout(() => this.runRound(), PROBE_EVERY_MS).unref();
  }

  async #recover(): Promise<void> {
    const { writer, relay } = this.#context.repository;
    if (writer.closed) return;
    // Unlike a ping, this asks the very server that holds the queue.
    if (this.outage) await relay.epoch(this.#queue, UNNAMED_SOURCE);
    await withdrawAll(writer, this.#queue, this.#withdrawals);
    const answered = hasCode(this.outage?.error, 'KEELQ_UNAVAILABLE');
    this.outage = undefined;
    if (this.backlog) await this.#catchUp();
    else await this.#drain();
    // A full server answers too. Only a write shows that such an outage is over.
    if (answered) this.#context.onSuccess();
  }

  async #catchUp(): Promise<void> {
    let before = Number.POSITIVE_INFINITY;
    for (let moved = await this.#drain(); moved > LIMITS.batchCount && moved < before; moved = await this.#drain()) {
      before = moved;
    }
    if (!this.#relay.holdsRows) await this.gate.closeDuring(this.#finish());
  }

  async #finish(): Promise<void> {
    const version = this.#backlogVersion;
    await this.#drain();
    // The version has changed if the gate could not wait, and more was parked meanwhile.
    if (version !== this.#backlogVersion || this.#relay.holdsRows) return;
    this.backlog = false;
    this.#context.onSuccess();
  }

  /** Moves all that was dispatched until now, and resolves with how much that was. */
  async #drain(): Promise<number> {
    const until = stamp();
    const routine = !this.backlog;
    // A dispatch that is still waiting for the queue may yet be parked, and belongs before those that already are.
    await this.gate.settled();
    // A dispatch has met an outage meanwhile, and the next round probes the queue first.
    if (routine && this.outage) return 0;
    let total = 0;
    for (;;) {
      const { moved, more, outrun } = await this.#relay.pass(this.#context.sources(), until);
      total += moved;
      if (!more && !outrun) return total;
    }
  }
}

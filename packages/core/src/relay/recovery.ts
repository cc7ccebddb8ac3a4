import type { BusConfig } from '../bus/config.js';
import { warn } from '../bus/events.js';
import type { UnconfirmedWrite } from '../dispatch/write-batcher.js';
import { hasCode, messageOf } from '../errors.js';
import { LIMITS } from '../limits.js';
import type { CommandRepository } from '../storage/five-methods.js';
import type { CommandWriter, NewCommand } from '../storage/writer.js';
import { Gate } from './gate.js';
import { stamp } from './parking.js';
import { confirmer, ReplaySource, replay } from './replay.js';

const PROBE_EVERY_MS = 250;
/** Finds what another process parked in a shared database and did not live to replay. */
const SWEEP_EVERY_MS = 5000;

/** Knows whether the queue is down, and puts things right when it is back: replays and withdrawals. */
export class Recovery {
  readonly gate = new Gate();
  /** Set from a failure of the queue until it answers again. */
  outage: { readonly error: unknown } | undefined;
  /** True while there are parked commands that a new one must not overtake. */
  backlog = false;
  readonly #bus: BusConfig;
  readonly #writer: CommandWriter;
  readonly #sources = new Map<CommandRepository, ReplaySource>();
  readonly #withdrawals: { queue: string; id: string; doubt: UnconfirmedWrite }[] = [];
  /** Changes whenever the backlog grows. */
  #backlogVersion = 0;
  /** True between `storage-down` and `storage-up`. */
  #announced = false;
  #warned = false;
  #timer: { readonly handle: NodeJS.Timeout; readonly delayMs: number } | undefined;
  #round: Promise<void> | undefined;

  constructor(bus: BusConfig, writer: CommandWriter) {
    this.#bus = bus;
    this.#writer = writer;
  }

  /** Starts replaying a repository. What an earlier process left there goes before any new dispatch. */
  watch(repository: CommandRepository): void {
    if (this.#sources.has(repository)) return;
    const source = new ReplaySource(repository);
    this.#sources.set(repository, source);
    void this.gate.closeDuring(this.#takeOver(source));
  }

  noteFailure(error: unknown): void {
    if (this.#writer.closed) return;
    this.outage = { error };
    this.#schedule();
    if (!this.#warned && !hasCode(error, 'KEELQ_UNAVAILABLE')) {
      // Unlike a lost connection, this may never end by itself, and no caller sees it.
      this.#warned = true;
      warn('KEELQ_USING_FALLBACK', `Dispatches go to their fallback: ${messageOf(error)}`);
    }
    if (this.#announced) return;
    this.#announced = true;
    this.#bus.emit?.({ type: 'storage-down', error });
  }

  /** The queue has shown that it works. Dispatches go to it again only once nothing is parked. */
  noteSuccess(): void {
    if (!this.#announced || this.outage || this.backlog) return;
    this.#announced = false;
    this.#warned = false;
    this.#bus.emit?.({ type: 'storage-up' });
  }

  noteBacklog(): void {
    this.backlog = true;
    this.#backlogVersion += 1;
    this.#schedule();
  }

  withdrawLater({ queue, id }: NewCommand, doubt: UnconfirmedWrite): void {
    this.#withdrawals.push({ queue, id, doubt });
    this.#schedule();
  }

  async #takeOver(source: ReplaySource): Promise<void> {
    if (await source.isEmpty()) return this.#schedule();
    this.noteBacklog();
    await this.#runRound();
  }

  #schedule(): void {
    const urgent = this.outage || this.backlog || this.#withdrawals.length > 0;
    const delayMs = urgent ? PROBE_EVERY_MS : SWEEP_EVERY_MS;
    if (this.#round || this.#writer.closed || this.#timer?.delayMs === delayMs) return;
    clearTimeout(this.#timer?.handle);
    this.#timer = { handle: setTimeout(() => this.#runRound(), delayMs).unref(), delayMs };
  }

  #runRound(): Promise<void> {
    clearTimeout(this.#timer?.handle);
    this.#timer = undefined;
    this.#round ??= this.#recover()
      .catch((error) => this.noteFailure(error))
      .then(() => {
        this.#round = undefined;
        if (this.outage || this.#sources.size + this.#withdrawals.length > 0) this.#schedule();
      });
    return this.#round;
  }

  async #recover(): Promise<void> {
    if (this.#writer.closed) return;
    if (this.outage) await this.#writer.ping();
    await this.#withdraw();
    const answered = hasCode(this.outage?.error, 'KEELQ_UNAVAILABLE');
    this.outage = undefined;
    if (this.backlog) await this.#catchUp();
    else await this.#replay();
    // A full server answers too. Only a write shows that such an outage is over.
    if (answered) this.noteSuccess();
  }

  /** Dispatches are parked while the bulk is moved, and held back for the little that remains. */
  async #catchUp(): Promise<void> {
    let before = Number.POSITIVE_INFINITY;
    for (let moved = await this.#replay(); moved > LIMITS.batchCount && moved < before; moved = await this.#replay()) {
      before = moved;
    }
    await this.gate.closeDuring(this.#finish());
  }

  async #finish(): Promise<void> {
    const version = this.#backlogVersion;
    await this.#replay();
    // Otherwise the gate could not wait, and more was parked behind this replay.
    if (version !== this.#backlogVersion) return;
    this.backlog = false;
    this.noteSuccess();
  }

  async #replay(): Promise<number> {
    const until = stamp();
    const routine = !this.backlog;
    await this.gate.settled();
    // A dispatch has met an outage meanwhile, and the next round probes the queue first.
    if (routine && this.outage) return 0;
    let total = 0;
    for await (const count of replay([...this.#sources.values()], this.#writer, until)) {
      total += count;
      this.#bus.emit?.({ type: 'replayed', count });
    }
    return total;
  }

  async #withdraw(): Promise<void> {
    while (this.#withdrawals.length > 0) {
      const confirm = confirmer(this.#writer);
      const page = this.#withdrawals.slice(0, LIMITS.batchCount);
      await Promise.all(
        page.map(async ({ queue, id, doubt }) => {
          const write = await confirm(queue, doubt);
          if (write && !write.duplicates.includes(doubt.position)) await this.#writer.withdraw(queue, id, write.at);
        }),
      );
      this.#withdrawals.splice(0, page.length);
    }
  }
}

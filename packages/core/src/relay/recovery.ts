// The part of recovery that concerns a whole bus: which databases it relays, finding the rows that other processes
// left in them, and telling the user when an outage begins and ends. `QueueRecovery` does the rest, queue by queue.
import type { BusConfig } from '../bus/config.js';
import { warn } from '../bus/events.js';
import { hasCode, messageOf } from '../errors.js';
import type { CommandRepository } from '../storage/five-methods.js';
import type { RelaySource } from '../storage/relay-source.js';
import type { QueueRepository } from '../storage/repository.js';
import { Gate } from './gate.js';
import { parkedSourceOf } from './parked-source.js';
import { QueueRecovery, type RecoveryContext } from './queue-recovery.js';
import { keepSweepingMarks } from './stale-marks.js';

/** How often to look for what another process parked in a shared database and did not live to relay. */
const LOOK_EVERY_MS = 5000;

export class Recovery {
  readonly #bus: BusConfig;
  readonly #context: RecoveryContext;
  readonly #sources = new Map<CommandRepository, RelaySource>();
  readonly #failedSources = new WeakSet<RelaySource>();
  readonly #queues = new Map<string, QueueRecovery>();
  /** Closed while it is not yet known which queues have rows in a database that is new to this bus. */
  readonly #startGate = new Gate();
  /** Present between `storage-down` and `storage-up`. */
  #incident: { warned: boolean; unreachable: boolean } | undefined;

  constructor(bus: BusConfig, repository: QueueRepository) {
    this.#bus = bus;
    this.#context = {
      repository,
      sources: () => [...this.#sources.values()],
      onMoved: (_, rows) => bus.emit?.({ type: 'replayed', count: rows.length }),
      onSourceError: (source, error) => this.#noteSourceError(source, error),
      onFailure: (error) => this.#noteFailure(error),
      onSuccess: () => this.noteSuccess(),
    };
  }

  /** Starts relaying a repository. What an earlier process left there goes before any new dispatch. */
  watch(repository: CommandRepository): void {
    if (this.#sources.has(repository)) return;
    const source = parkedSourceOf(repository);
    this.#sources.set(repository, source);
    void this.#startGate.closeDuring(this.#takeOver(source));
    keepSweepingMarks(this.#context.repository, source);
  }

  /** Starts a dispatch when it can overtake nothing. It calls `leave` once it will not be parked, or has been. */
  admit<T>(queue: string, dispatch: (recovery: QueueRecovery, leave: () => void) => Promise<T>): Promise<T> {
    return this.#startGate.admit((leaveStartGate) => {
      leaveStartGate();
      const recovery = this.#of(queue);
      return recovery.gate.admit((leave) => dispatch(recovery, leave));
    });
  }

  /** Whether this bus knows of parked commands that the queue has yet to get. */
  hasBacklog(queue: string): boolean {
    return this.#queues.get(queue)?.backlog ?? false;
  }

  noteSuccess(): void {
    if (!this.#incident) return;
    for (const { outage, backlog } of this.#queues.values()) if (outage || backlog) return;
    this.#incident = undefined;
    this.#bus.emit?.({ type: 'storage-up' });
  }

  #of(queue: string): QueueRecovery {
    let recovery = this.#queues.get(queue);
    if (!recovery) {
      recovery = new QueueRecovery(queue, this.#context);
      const lost = [...this.#queues.values()].find(({ outage }) => hasCode(outage?.error, 'KEELQ_UNAVAILABLE'));
      this.#queues.set(queue, recovery);
      if (lost) recovery.noteFailure(lost.outage?.error);
    }
    return recovery;
  }

  #noteFailure(error: unknown): void {
    const isNew = !this.#incident;
    this.#incident ??= { warned: false, unreachable: false };
    const incident = this.#incident;
    if (hasCode(error, 'KEELQ_UNAVAILABLE')) {
      if (!incident.unreachable) {
        incident.unreachable = true;
        // The other queues are most likely out of reach too. Until each has answered its own probe, dispatches to it
        // go straight to their fallback and do not wait out the retries.
        for (const recovery of this.#queues.values()) if (!recovery.outage) recovery.noteFailure(error);
      }
    } else if (!incident.warned) {
      // Unlike a lost connection, this may never end by itself, and no caller sees it.
      incident.warned = true;
      warn('KEELQ_USING_FALLBACK', `Dispatches go to their fallback: ${messageOf(error)}`);
    }
    if (isNew) this.#bus.emit?.({ type: 'storage-down', error });
  }

  async #takeOver(source: RelaySource): Promise<void> {
    for (const recovery of await this.#queuesWithRows(source)) {
      recovery.noteBacklog();
      void recovery.gate.closeDuring(recovery.runRound());
    }
    this.#lookLater(source);
  }

  #lookLater(source: RelaySource): void {
    setTimeout(async () => {
      if (this.#context.repository.writer.closed) return;
      for (const recovery of await this.#queuesWithRows(source)) void recovery.runRound();
      this.#lookLater(source);
    }, LOOK_EVERY_MS).unref();
  }

  async #queuesWithRows(source: RelaySource): Promise<QueueRecovery[]> {
    const queues = await source.queues().catch((error) => this.#noteSourceError(source, error));
    return (queues ?? []).map((queue) => this.#of(queue));
  }

  #noteSourceError(source: RelaySource, error: unknown): void {
    if (this.#failedSources.has(source) || hasCode(error, 'KEELQ_CLOSED')) return;
    this.#failedSources.add(source);
    warn('KEELQ_FALLBACK_FAILED', `A fallback repository cannot be replayed for now: ${messageOf(error)}`);
  }
}

// A dispatch with a fallback tries the queue first, and then each target of its chain until one takes the command. It
// skips the queue while that is known to be failing, or while earlier commands are parked that it must not overtake.
//
// A failed write may still have arrived. What is known of it is passed down the chain, so that a parked command is not
// stored a second time, and the copy of a command that ran inline can be withdrawn.
import type { BusConfig } from '../bus/config.js';
import { runInline } from '../bus/inline.js';
import type { Handler } from '../command/handler.js';
import { validate } from '../command/validation.js';
import type { Receipt } from '../dispatch/options.js';
import {
  doubtOf,
  MAX_WAITING_BYTES,
  sizeOf,
  type UnconfirmedWrite,
  type WriteBatcher,
} from '../dispatch/write-batcher.js';
import { DispatchError, messageOf, StorageError, type WriteOutcome } from '../errors.js';
import { misuse } from '../limits.js';
import type { CommandRepository, FallbackTarget, Metadata } from '../storage/five-methods.js';
import type { QueueRepository } from '../storage/repository.js';
import type { CommandWriter, NewCommand } from '../storage/writer.js';
import type { QueueRecovery } from './queue-recovery.js';
import { Recovery } from './recovery.js';
import { park, stamp } from './ticket.js';

/** Why a command is not stored yet, and what is known of the attempts so far. */
interface Failure {
  readonly cause: unknown;
  readonly outcome: WriteOutcome;
  readonly doubt?: UnconfirmedWrite;
}

const BEHIND_BACKLOG: Failure = { cause: new Error('Earlier commands are still parked'), outcome: 'not-stored' };

/** Sends a command to the queue or, when storage fails, down its chain of fallbacks. */
export class Fallbacks {
  readonly #bus: BusConfig;
  readonly #writer: CommandWriter;
  readonly #batcher: WriteBatcher;
  readonly #recovery: Recovery;
  readonly #parking = { count: 0, bytes: 0 };

  constructor(bus: BusConfig, repository: QueueRepository, batcher: WriteBatcher) {
    this.#bus = bus;
    this.#writer = repository.writer;
    this.#batcher = batcher;
    this.#recovery = new Recovery(bus, repository);
  }

  watch(chain: readonly FallbackTarget[]): void {
    for (const target of chain) {
      if (target === this.#bus.repository) {
        throw misuse("A fallback must not be the bus's own repository");
      }
      if (target !== 'inline') this.#recovery.watch(target);
    }
  }

  hasBacklog(queue: string): boolean {
    return this.#recovery.hasBacklog(queue);
  }

  send(command: NewCommand, chain: readonly FallbackTarget[]): Promise<Receipt> {
    const targets = this.#mayRunInline(command) ? chain : chain.filter((target) => target !== 'inline');
    if (targets.length === 0 || this.#writer.closed) return this.#batcher.add(command);
    this.watch(targets);
    return this.#recovery.admit(command.queue, (queue, leave) => this.#route(command, targets, queue, leave));
  }

  /** Running a delayed, ordered or debounced command now would break the very thing that was asked for. */
  #mayRunInline({ name, delayMs, runAt, orderingKey, debounce }: NewCommand): boolean {
    return (delayMs ?? runAt ?? orderingKey ?? debounce) === undefined && this.#bus.handlers.has(name);
  }

  async #route(
    command: NewCommand,
    targets: readonly FallbackTarget[],
    queue: QueueRecovery,
    leave: () => void,
  ): Promise<Receipt> {
    const at = stamp();
    try {
      let result = reasonToSkip(queue, targets) ?? (await this.#enqueue(command, queue));
      for (const target of targets) {
        if ('route' in result) break;
        if (target === 'inline') leave();
        result = await (target === 'inline'
          ? this.#runInline(command, queue, result)
          : this.#park(target, command, queue, at, result));
      }
      if ('route' in result) return result;
      throw new DispatchError(command, result.outcome, result.cause);
    } finally {
      leave();
    }
  }

  async #enqueue(command: NewCommand, queue: QueueRecovery): Promise<Receipt | Failure> {
    try {
      const receipt = await this.#batcher.add(command);
      this.#recovery.noteSuccess();
      return receipt;
    } catch (thrown) {
      const error = thrown as DispatchError;
      queue.noteFailure(error.cause);
      return { cause: error.cause, outcome: error.outcome, doubt: doubtOf(error) };
    }
  }

  async #park(
    database: CommandRepository,
    command: NewCommand,
    queue: QueueRecovery,
    at: number,
    failure: Failure,
  ): Promise<Receipt | Failure> {
    const waiting = this.#parking;
    if (waiting.count >= this.#bus.maxWaiting || waiting.bytes >= MAX_WAITING_BYTES) {
      const load = `${waiting.count} dispatches (${waiting.bytes} bytes) already wait to be parked`;
      return alsoFailed(failure, new StorageError('KEELQ_OVERLOADED', load));
    }
    waiting.count += 1;
    waiting.bytes += sizeOf(command);
    queue.noteBacklog();
    try {
      await park(database, command, at, failure.doubt);
      return { id: command.id, duplicate: false, route: 'database' };
    } catch (error) {
      const notStored = (error as Partial<StorageError> | undefined)?.outcome === 'not-stored';
      return alsoFailed(notStored ? failure : { ...failure, outcome: 'unknown' }, error);
    } finally {
      waiting.count -= 1;
      waiting.bytes -= sizeOf(command);
    }
  }

  async #runInline(command: NewCommand, queue: QueueRecovery, failure: Failure): Promise<Receipt | Failure> {
    const { id, name } = command;
    const handler = this.#bus.handlers.get(name) as Handler;
    try {
      const payload = await validate(handler.policy, this.#bus.codec.decode(command.payload));
      const metadata =
        command.metadata === undefined ? undefined : (this.#bus.codec.decode(command.metadata) as Metadata);
      await runInline(this.#bus, handler, { id, payload, metadata });
    } catch (error) {
      return alsoFailed(failure, error);
    }
    // Only now: had the handler failed, a stored copy would have been the command's last chance.
    if (failure.doubt) queue.withdrawLater(id, failure.doubt);
    return { id, duplicate: false, route: 'inline', ...(failure.outcome === 'unknown' && { uncertain: true }) };
  }
}

function reasonToSkip({ outage, backlog }: QueueRecovery, targets: readonly FallbackTarget[]): Failure | undefined {
  if (outage) return { cause: outage.error, outcome: 'not-stored' };
  return backlog && targets[0] !== 'inline' ? BEHIND_BACKLOG : undefined;
}

function alsoFailed(failure: Failure, error: unknown): Failure {
  const message = `${messageOf(failure.cause)}; then its fallback failed: ${messageOf(error)}`;
  return { ...failure, cause: new AggregateError([failure.cause, error], message) };
}

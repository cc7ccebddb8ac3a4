import type { BusConfig } from '../bus/config.js';
import { type DispatchContext, runHooks } from '../bus/middleware.js';
import { payloadToStore } from '../command/stored-payload.js';
import { DispatchError } from '../errors.js';
import { misuse } from '../limits.js';
import { CatchUp, othersHaveRelayed } from '../relay/catch-up.js';
import { Fallbacks } from '../relay/fallback.js';
import { OutboxRelay } from '../relay/outbox-relay.js';
import { isQueueRepository, requireQueueRepository } from '../storage/repository.js';
import { encodeMetadata, toStoredCommand } from '../storage/stored-command.js';
import type { NewCommand } from '../storage/writer.js';
import type { Receipt } from './options.js';
import type { Outgoing } from './outgoing.js';
import { TransactionWriter } from './transaction-writer.js';
import { WriteBatcher } from './write-batcher.js';

/** Calls `store` when it is the command's turn. */
type Turnstile = (store: () => Promise<Receipt>) => Promise<Receipt>;

/** Takes a prepared command through the dispatch hooks and into storage. */
export class Dispatcher {
  /** Each is told the queue of every command that is about to be stored. */
  readonly queueListeners = new Set<(queue: string) => void>();
  readonly #bus: BusConfig;
  readonly #batcher: WriteBatcher | undefined;
  readonly #fallbacks: Fallbacks | undefined;
  readonly #transactions: TransactionWriter | undefined;
  readonly #relay: OutboxRelay | undefined;
  readonly #catchUp = new CatchUp((queue, since) => this.#hasArrived(queue, since));

  constructor(bus: BusConfig) {
    this.#bus = bus;
    if (bus.fallback.length > 0) requireQueueRepository(bus.repository, 'a fallback');
    if (bus.outbox) requireQueueRepository(bus.repository, 'an outbox');
    if (!isQueueRepository(bus.repository)) return;
    this.#batcher = new WriteBatcher(bus.repository.writer, bus.maxWaiting);
    this.#fallbacks = new Fallbacks(bus, bus.repository, this.#batcher);
    this.#fallbacks.watch(bus.fallback);
    for (const { policy } of bus.handlers.values()) this.#fallbacks.watch(policy.fallback ?? []);
    if (!bus.outbox) return;
    this.#relay = bus.outbox.relays ? new OutboxRelay(bus, bus.repository, bus.outbox) : undefined;
    this.#transactions = new TransactionWriter(bus.outbox, (token) => this.#relay?.expect(token));
  }

  /**
   * Gives the commands that wait in this bus's databases a moment to reach a queue, and resolves with whether they all
   * have. Undefined when there is nothing to wait for.
   */
  catchUp(queue: string): Promise<boolean> | undefined {
    return this.#bus.outbox || this.#fallbacks?.hasBacklog(queue) ? this.#catchUp.wait(queue) : undefined;
  }

  async #hasArrived(queue: string, since: number): Promise<boolean> {
    const { outbox, repository } = this.#bus;
    if (requireQueueRepository(repository, 'a relay').writer.closed) return true;
    if (this.#fallbacks?.hasBacklog(queue)) return false;
    return !outbox || (this.#relay?.moveNow(queue) ?? othersHaveRelayed(outbox, queue, since));
  }

  /** Call it just before the commands of a list are sent. */
  noteList(): void {
    this.#batcher?.noteList();
  }

  send(outgoing: Outgoing, turnstile?: Turnstile): Promise<Receipt> {
    if (this.#bus.dispatchHooks.length === 0) return this.#store(outgoing);
    const { command, input } = outgoing;
    const { id, name, queue } = command;
    const context: DispatchContext = { id, name, queue, payload: input, inline: false, metadata: {} };
    const { codec } = this.#bus;
    const store = (): Promise<Receipt> => {
      command.metadata = encodeMetadata(context.metadata, name, codec);
      return turnstile ? turnstile(() => this.#store(outgoing)) : this.#store(outgoing);
    };
    const storeReplacement = async (): Promise<Receipt> => {
      Object.assign(command, { payload: await payloadToStore(outgoing.policy, context.payload, codec) });
      return store();
    };
    return throughHooks(this.#bus, context, () => (Object.is(context.payload, input) ? store() : storeReplacement()));
  }

  #store(outgoing: Outgoing): Promise<Receipt> {
    const { command } = outgoing;
    if (this.queueListeners.size > 0) for (const listener of this.queueListeners) listener(command.queue);
    const stored = this.#route(outgoing);
    const { emit } = this.#bus;
    if (!emit) return stored;
    return stored.then((receipt) => {
      const { id, route, duplicate } = receipt;
      emit({ type: 'dispatched', id, name: command.name, queue: command.queue, route, duplicate });
      return receipt;
    });
  }

  #route({ command, fallback, transaction }: Outgoing): Promise<Receipt> {
    if (transaction && command.watch !== undefined) {
      return Promise.reject(misuse('request takes no transaction, because no result can come before the commit'));
    }
    if (transaction && this.#transactions) return this.#transactions.add(transaction, command);
    if (fallback.length > 0 && this.#fallbacks) return this.#fallbacks.send(command, fallback);
    return this.#batcher?.add(command) ?? this.#storeOne(command);
  }

  /** For a repository with the five methods alone. */
  async #storeOne(command: NewCommand): Promise<Receipt> {
    const runAt = command.delayMs === undefined ? command.runAt : Date.now() + command.delayMs;
    try {
      const { repository } = this.#bus;
      const duplicate = command.idGiven && (await repository.findPendingCommand(command.id)) !== undefined;
      if (!duplicate) await repository.store(command.id, toStoredCommand({ ...command, runAt }));
      return { id: command.id, duplicate, route: 'queue' };
    } catch (error) {
      throw new DispatchError(command, 'unknown', error);
    }
  }
}

/** Resolves only if `last` did, with its receipt: no hook can make a dispatch look accepted when it was not. */
export async function throughHooks(
  bus: BusConfig,
  context: DispatchContext,
  last: () => Promise<Receipt>,
): Promise<Receipt> {
  let reached: Promise<Receipt> | undefined;
  await runHooks(bus.dispatchHooks, context, () => {
    try {
      reached = last();
    } catch (error) {
      reached = Promise.reject(error);
    }
    return reached;
  });
  if (reached) return reached;
  const cause = misuse('a dispatch hook returned without calling next()');
  throw new DispatchError(context, 'not-stored', cause);
}

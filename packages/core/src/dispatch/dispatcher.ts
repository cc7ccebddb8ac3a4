import type { BusConfig } from '../bus/config.js';
import { type DispatchContext, runHooks } from '../bus/middleware.js';
import { payloadToStore } from '../command/stored-payload.js';
import { DispatchError } from '../errors.js';
import { misuse } from '../limits.js';
import { Fallbacks } from '../relay/fallback.js';
import { storeIn } from '../relay/parking.js';
import { isQueueRepository, requireQueueRepository } from '../storage/repository.js';
import { encodeMetadata } from '../storage/stored-command.js';
import type { NewCommand } from '../storage/writer.js';
import type { Outgoing, Receipt } from './outgoing.js';
import { WriteBatcher } from './write-batcher.js';

/** Calls `store` when it is the command's turn. */
type Turnstile = (store: () => Promise<Receipt>) => Promise<Receipt>;

/** Takes a prepared command through the dispatch hooks and into storage. */
export class Dispatcher {
  readonly #bus: BusConfig;
  readonly #batcher: WriteBatcher | undefined;
  readonly #fallbacks: Fallbacks | undefined;

  constructor(bus: BusConfig) {
    this.#bus = bus;
    if (bus.fallback.length > 0) requireQueueRepository(bus.repository, 'a fallback');
    if (!isQueueRepository(bus.repository)) return;
    const { writer } = bus.repository;
    this.#batcher = new WriteBatcher(writer, bus.maxWaiting);
    this.#fallbacks = new Fallbacks(bus, writer, this.#batcher);
    this.#fallbacks.watch(bus.fallback);
    for (const { policy } of bus.handlers.values()) this.#fallbacks.watch(policy.fallback ?? []);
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

  #store({ command, fallback }: Outgoing): Promise<Receipt> {
    const stored =
      fallback.length > 0 && this.#fallbacks
        ? this.#fallbacks.send(command, fallback)
        : (this.#batcher?.add(command) ?? this.#storeOne(command));
    const { emit } = this.#bus;
    if (!emit) return stored;
    return stored.then((receipt) => {
      const { id, route, duplicate } = receipt;
      emit({ type: 'dispatched', id, name: command.name, queue: command.queue, route, duplicate });
      return receipt;
    });
  }

  /** For a repository with the five methods alone. */
  async #storeOne(command: NewCommand): Promise<Receipt> {
    const runAt = command.delayMs === undefined ? command.runAt : Date.now() + command.delayMs;
    try {
      return { id: command.id, duplicate: await storeIn(this.#bus.repository, { ...command, runAt }), route: 'queue' };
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

import { type DispatchContext, runHooks } from '../bus/middleware.js';
import { payloadToStore } from '../command/stored-payload.js';
import { isPromise } from '../command/validation.js';
import type { Receipt } from '../dispatch/options.js';
import { type Outgoing, prepare } from '../dispatch/outgoing.js';
import { hasCode, messageOf, PermanentError } from '../errors.js';
import { misuse } from '../limits.js';
import type { Metadata } from '../storage/five-methods.js';
import type { ChildEntry } from '../storage/journal.js';
import { encodeMetadata } from '../storage/stored-command.js';
import type { NewCommand } from '../storage/writer.js';
import { scopedKey } from './held-keys.js';
import type { StepScope } from './step-outcome.js';
import { type CallOptions, type Child, STEP_LIMITS } from './steps.js';

/** Turns the children of one call into commands for storage, as a dispatch would, with what they inherit. */
export class ChildPreparer {
  readonly #scope: StepScope;
  readonly #shared: CallOptions | undefined;
  readonly #metadata: Metadata;
  /** The same for every child, unless a dispatch hook changes it. */
  readonly #encodedMetadata: string | undefined;
  #heldKeys: Promise<string[]> | undefined;

  constructor(scope: StepScope, shared: CallOptions | undefined) {
    const { host, bus } = scope;
    const stepDepth = (Number(host.metadata.stepDepth) || 0) + 1;
    if (stepDepth > STEP_LIMITS.depth) {
      throw new PermanentError(`"${host.name}" is ${STEP_LIMITS.depth} calls deep, and may call no further children`);
    }
    this.#scope = scope;
    this.#shared = shared;
    this.#metadata = { ...host.metadata, stepDepth };
    this.#encodedMetadata = encodeMetadata(this.#metadata, host.name, bus.codec);
  }

  /** Returns a promise only if there is something to wait for. `earlier` is this child in an earlier round. */
  prepare(child: Child, earlier: ChildEntry | undefined): NewCommand | Promise<NewCommand> {
    const wrapped = child !== null && typeof child === 'object' && 'command' in child;
    const options = wrapped && child.options ? { ...this.#shared, ...child.options } : this.#shared;
    const outgoing = prepare(this.#scope.bus, wrapped ? child.command : child, options);
    return isPromise(outgoing)
      ? outgoing.then((ready) => this.#inherit(ready, earlier))
      : this.#inherit(outgoing, earlier);
  }

  #inherit(outgoing: Outgoing, earlier: ChildEntry | undefined): NewCommand | Promise<NewCommand> {
    const { host, bus } = this.#scope;
    const { command: prepared, transaction } = outgoing;
    if (transaction) throw misuse('A child is stored with its step, so it cannot join a transaction');
    const command = earlier ? inPlaceOf(earlier, prepared) : prepared;
    command.tenant ??= host.tenant;
    command.metadata = this.#encodedMetadata;
    return bus.dispatchHooks.length > 0 || command.orderingKey || command.debounce
      ? this.#review(command, outgoing)
      : command;
  }

  async #review(command: NewCommand, { input, policy }: Outgoing): Promise<NewCommand> {
    const { bus } = this.#scope;
    const { id, name, queue, orderingKey } = command;
    const key = scopedKey(command, command.debounce?.key);
    if (key !== undefined) {
      this.#heldKeys ??= this.#scope.heldKeys();
      if ((await this.#heldKeys).includes(key)) {
        const option = orderingKey === undefined ? 'debounce key' : 'orderingKey';
        throw misuse(`"${name}" has the ${option} of a command above it, so each would wait for the other`);
      }
    }
    // Children are written many at a time. A hook that waited for that write could keep the others from joining it.
    const context: DispatchContext = {
      id,
      name,
      queue,
      payload: input,
      inline: false,
      metadata: { ...this.#metadata },
    };
    let accepted = false;
    await runHooks(bus.dispatchHooks, context, async (): Promise<Receipt> => {
      if (!Object.is(context.payload, input)) {
        Object.assign(command, { payload: await payloadToStore(policy, context.payload, bus.codec) });
      }
      command.metadata = encodeMetadata(context.metadata, name, bus.codec);
      accepted = true;
      return { id, duplicate: false, route: 'queue' };
    });
    if (!accepted) throw misuse(`A dispatch hook returned without letting "${name}" through`);
    return command;
  }
}

/** The child keeps its id. The dedupe window that it opened itself must not refuse the retry that an operator asked for. */
function inPlaceOf({ id, ending }: ChildEntry, command: NewCommand): NewCommand {
  const { dedupeMs } = command;
  const unfinished = typeof ending === 'object' && ending.state !== 'succeeded';
  const ownWindowUntil = unfinished && dedupeMs ? ending.finishedAt + dedupeMs : undefined;
  return { ...command, id, idGiven: true, debounce: undefined, ownWindowUntil };
}

/** A child that is invalid now will be invalid on every attempt. An iterable or a hook that threw may recover. */
export function toSpawnError(error: unknown, step: string, position: number): unknown {
  if (!hasCode(error, 'KEELQ_INVALID_PAYLOAD') && !hasCode(error, 'KEELQ_INVALID_OPTION')) return error;
  return new PermanentError(`${messageOf(error)} (child ${position} of step "${step}")`, { cause: error });
}

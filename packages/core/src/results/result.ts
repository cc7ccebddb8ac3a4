/*
 * `request` and `result` both wait on one `Watch`, which cannot miss an ending. They differ in how it is registered. A
 * request's watch travels with the write of its command, so the result needs no keeping. `result` may come after the
 * ending, so it is only for commands whose endings are kept.
 */
import type { BusConfig } from '../bus/config.js';
import type { BusInternals } from '../bus/internals.js';
import type { Command, CommandPolicy } from '../command/definition.js';
import { isPromise } from '../command/validation.js';
import type { DispatchOptions, Receipt } from '../dispatch/options.js';
import { prepare } from '../dispatch/outgoing.js';
import { misuse } from '../limits.js';
import { requireQueueRepository } from '../storage/repository.js';
import type { Ending, Watch } from '../storage/results.js';
import { resolveKeep } from '../storage/retention.js';
import { fromStoredError } from '../storage/stored-error.js';
import { checkPatience, type Patience, whenOver } from './patience.js';
import { arrivalOf, goneError, type LookupOptions, type Target, toTarget, unknownError } from './target.js';

/** `timeoutMs` is 30,000 by default, here and for a request. */
export interface ResultOptions extends LookupOptions, Patience {}

export interface RequestOptions extends Omit<DispatchOptions, 'fallback' | 'transaction'>, Patience {}

const DEFAULT_TIMEOUT_MS = 30_000;
const RESULT = { name: 'result', options: ['queue', 'timeoutMs', 'signal'] };

export async function request(bus: BusInternals, given: Command, options: RequestOptions = {}): Promise<unknown> {
  const repository = requireQueueRepository(bus.config.repository, 'request');
  const { timeoutMs = DEFAULT_TIMEOUT_MS, signal, ...dispatchOptions } = options;
  checkPatience({ timeoutMs, signal });
  const prepared = prepare(bus.config, given, Object.assign(dispatchOptions, { fallback: false as const }));
  const outgoing = isPromise(prepared) ? await prepared : prepared;
  const { queue, name, id } = outgoing.command;
  return awaitResult(bus.config, { repository, queue, name, id }, { timeoutMs, signal }, (watch) => {
    outgoing.command.watch = watch.token;
    return bus.dispatcher.send(outgoing);
  });
}

export async function result(
  internals: BusInternals,
  definition: { readonly policy: CommandPolicy },
  id: string,
  options: ResultOptions = {},
): Promise<unknown> {
  const bus = internals.config;
  const target = toTarget(bus, RESULT, definition, id, options);
  if (!resolveKeep(definition.policy, bus)?.completed) {
    throw misuse(`"${target.name}" keeps no result. Give its definition or this bus keepCompleted, or use request`);
  }
  const { timeoutMs = DEFAULT_TIMEOUT_MS, signal } = options;
  checkPatience({ timeoutMs, signal });
  return awaitResult(bus, target, { timeoutMs, signal }, async (_, isWaiting) => {
    await arrivalOf(internals, target, isWaiting);
    return undefined;
  });
}

/** `send` dispatches the command together with the watch, unless it was dispatched earlier. */
async function awaitResult(
  bus: BusConfig,
  target: Target,
  patience: Patience,
  send: (watch: Watch, isWaiting: () => boolean) => Promise<Receipt | undefined>,
): Promise<unknown> {
  const watch = target.repository.results.watch(target.queue, target.id);
  let waiting = true;
  let callOff: (() => void) | undefined;
  try {
    const ending = await new Promise<Ending | undefined>((resolve, reject) => {
      callOff = whenOver(target, patience, reject);
      // The dispatch has the first word: a closed repository, or a hook that throws, is reported as by `dispatch`.
      watch.ending.catch(() => undefined);
      send(watch, () => waiting)
        .then((receipt) => {
          if (waiting) watch.start(receipt?.duplicate === false, receipt?.id);
          return watch.ending;
        })
        .then(resolve, reject);
    });
    return resultOf(bus, target, ending);
  } finally {
    waiting = false;
    callOff?.();
    watch.stop();
  }
}

function resultOf(bus: BusConfig, target: Target, ending: Ending | undefined): unknown {
  if (ending?.name !== target.name) throw unknownError(target);
  if (ending.state === 'cancelled') throw goneError(target, 'was cancelled or deleted');
  if (ending.error) throw fromStoredError(ending.error);
  return ending.result === undefined ? undefined : bus.codec.decode(ending.result);
}

import type { BusConfig } from '../bus/config.js';
import type { Command } from '../command/definition.js';
import { isPromise } from '../command/validation.js';
import { type DispatchError, DispatchManyError, type WriteOutcome } from '../errors.js';
import { invalidOption } from '../limits.js';
import type { Dispatcher } from './dispatcher.js';
import type { DispatchOptions, Receipt } from './options.js';
import { type Outgoing, prepare } from './outgoing.js';
import { MAX_WAITING_BYTES, sizeOf } from './write-batcher.js';

/** A command, or a command with options of its own. */
export type ListEntry = Command | { readonly command: Command; readonly options?: DispatchOptions };

/** A long list goes to storage this much at a time, so that it fits under the limits on waiting dispatches. */
const WINDOW = { count: 4000, bytes: MAX_WAITING_BYTES / 16 };

export async function dispatchMany(
  bus: BusConfig,
  dispatcher: Dispatcher,
  entries: Iterable<ListEntry>,
  shared?: Omit<DispatchOptions, 'id'>,
): Promise<Receipt[]> {
  const prepared = prepareAll(bus, entries, shared);
  const list = isPromise(prepared) ? await prepared : prepared;
  const receipts: Receipt[] = [];
  for (let start = 0; start < list.length; ) {
    const window = windowFrom(list, start, Math.min(WINDOW.count, bus.maxWaiting));
    const writes: Promise<Receipt>[] = [];
    const hooked = bus.dispatchHooks.length > 0;
    if (!hooked) dispatcher.noteList();
    const sent = hooked ? sendInTurn(dispatcher, window, writes) : window.map((one) => dispatcher.send(one));
    try {
      for (const receipt of await Promise.all(sent)) receipts.push(receipt);
    } catch (cause) {
      await Promise.allSettled(sent);
      throw new DispatchManyError(await accountFor(list, start, hooked ? writes : sent), cause);
    }
    start += window.length;
  }
  return receipts;
}

function prepareAll(
  bus: BusConfig,
  entries: Iterable<ListEntry>,
  shared?: DispatchOptions,
): Outgoing[] | Promise<Outgoing[]> {
  if (typeof entries?.[Symbol.iterator] !== 'function') throw invalidOption('The commands', 'a list', entries);
  if (shared?.id !== undefined) throw invalidOption('id', 'given per command, as { command, options }', shared.id);
  const list: (Outgoing | Promise<Outgoing>)[] = [];
  let waits = false;
  for (const entry of entries) {
    const position = list.length;
    try {
      const wrapped = entry !== null && typeof entry === 'object' && 'command' in entry;
      const one = wrapped
        ? prepare(bus, entry.command, shared ? { ...shared, ...entry.options } : entry.options)
        : prepare(bus, entry, shared);
      waits ||= isPromise(one);
      list.push(isPromise(one) ? one.catch((error) => Promise.reject(atPosition(error, position))) : one);
    } catch (error) {
      void Promise.allSettled(list);
      throw atPosition(error, position);
    }
  }
  return waits ? Promise.all(list) : (list as Outgoing[]);
}

function atPosition(error: unknown, position: number): unknown {
  if (error instanceof Error) error.message += ` (at index ${position} of the list; nothing was stored)`;
  return error;
}

function windowFrom(list: readonly Outgoing[], start: number, maxCount: number): Outgoing[] {
  let end = start;
  for (let bytes = 0; end < list.length && end - start < maxCount && bytes < WINDOW.bytes; end++) {
    bytes += sizeOf((list[end] as Outgoing).command);
  }
  return list.slice(start, end);
}

/**
 * Hooks may take different times. Each command is stored only after those before it, to keep the list's order.
 * `writes` gets storage's own answers, whatever the hooks make of them, and a gap where a hook refused the command.
 */
function sendInTurn(
  dispatcher: Dispatcher,
  window: readonly Outgoing[],
  writes: Promise<Receipt>[],
): Promise<Receipt>[] {
  const arrived: (() => void)[] = [];
  let turn = 0;
  const arrive = (position: number, action: () => void): void => {
    arrived[position] ??= action;
    for (let next = arrived[turn]; next; next = arrived[turn]) {
      turn += 1;
      next();
    }
  };
  const pass = (position: number): void => arrive(position, ignore);
  return window.map((outgoing, position) => {
    const sent = dispatcher.send(outgoing, (storeAlone) => {
      // A hook may wait, so the list is noted in the tick in which it is stored.
      const store = (): Promise<Receipt> => {
        dispatcher.noteList();
        return storeAlone();
      };
      const write =
        position === turn ? store() : new Promise<Receipt>((resolve) => arrive(position, () => resolve(store())));
      writes[position] = write;
      pass(position);
      return write;
    });
    sent.catch(() => pass(position));
    return sent;
  });
}

function ignore(): void {}

async function accountFor(
  list: readonly Outgoing[],
  start: number,
  writes: readonly Promise<Receipt>[],
): Promise<DispatchManyError['commands']> {
  const settled = await Promise.allSettled(writes);
  const outcomeAt = (position: number): 'stored' | WriteOutcome => {
    if (position < start) return 'stored';
    const result = settled[position - start];
    if (result?.status === 'rejected') return (result.reason as DispatchError).outcome ?? 'unknown';
    return result?.value ? 'stored' : 'not-stored';
  };
  return list.map(({ command }, position) => ({ id: command.id, outcome: outcomeAt(position) }));
}

import { AssertionError } from 'node:assert';
import { inspect, isDeepStrictEqual } from 'node:util';
import type { PayloadCodec } from '../codec/payload.js';
import { type Command, type CommandDefinition, policyOf } from '../command/definition.js';
import { payloadToStore } from '../command/stored-payload.js';
import { isPromise } from '../command/validation.js';
import { checkInteger, checkKnown, invalidOption } from '../limits.js';
import type { Metadata, StoredCommand } from '../storage/five-methods.js';
import { toStoredCommand } from '../storage/stored-command.js';
import type { WorkSession, WorkSource } from '../storage/work.js';
import type { CommandWriter, NewCommand } from '../storage/writer.js';

/** A command as it was stored, with the options it was given. */
export interface Dispatched<Payload = unknown> extends Omit<StoredCommand, 'parking' | 'keep'> {
  readonly id: string;
  readonly payload: Payload;
  readonly delayMs?: number;
}

/** A definition stands for any command of that name, and a command for those with an equal payload too. */
export type Expected = Command | Pick<CommandDefinition, 'name' | 'policy'>;

/** Questions about what has been stored so far. A command still counts after it has run; a duplicate never does. */
export interface DispatchLog {
  /** In dispatch order. */
  dispatched(): Dispatched[];
  dispatched<Input, Output, Result>(definition: CommandDefinition<Input, Output, Result>): Dispatched<Input>[];
  /** Throws unless it was dispatched exactly `times` times; default: at least once. */
  assertDispatched(expected: Expected, options?: { readonly times?: number }): void;
  assertNotDispatched(expected: Expected): void;
}

const SHOWN = 10;

/** Returns a writer and a source of work that pass everything on, and the log of what they have stored. */
export function logWrites(
  { writer: inner, work: innerWork }: { readonly writer: CommandWriter; readonly work: WorkSource },
  codec: () => PayloadCodec,
): { writer: CommandWriter; work: WorkSource; log: DispatchLog } {
  const all: Dispatched[] = [];
  const write: CommandWriter['write'] = async (queue, commands) => {
    const written = await inner.write(queue, commands);
    const takenOver = new Map(written.debounced);
    for (const [position, command] of commands.entries()) {
      if (written.duplicates.includes(position)) continue;
      all.push(toDispatched({ ...command, id: takenOver.get(position) ?? command.id }, codec()));
    }
    return written;
  };
  const work = onChildren(innerWork, (child) => all.push(toDispatched(child, codec())));
  const log: DispatchLog = {
    dispatched: (expected?: Expected) => (expected === undefined ? [...all] : matching(all, expected)) as never,
    assertDispatched(expected, options = {}) {
      checkKnown('assertDispatched', options, ['times']);
      const times = options.times === undefined ? undefined : checkInteger('times', options.times, 0);
      assertCount(all, asStored(expected, codec()), times, log.assertDispatched);
    },
    assertNotDispatched: (expected) => assertCount(all, asStored(expected, codec()), 0, log.assertNotDispatched),
  };
  return { writer: Object.create(inner, { write: { value: write } }), work, log };
}

/** The children of steps reach storage through a worker's exchanges, and not through the writer. */
function onChildren(work: WorkSource, note: (child: NewCommand) => void): WorkSource {
  return {
    async open(options) {
      const session = await work.open(options);
      const inner = session.exchange.bind(session);
      const exchange: WorkSession['exchange'] = async (request) => {
        const reply = await inner(request);
        for (const settlement of request.settlements) {
          if (settlement.kind !== 'journal' || !reply || reply.refused.includes(settlement.id)) continue;
          for (const child of settlement.spawn?.children ?? []) note(child);
        }
        return reply;
      };
      return Object.assign(session, { exchange });
    },
  };
}

function toDispatched(command: NewCommand, codec: PayloadCodec): Dispatched {
  const { id, delayMs, payload, metadata } = command;
  return {
    id,
    ...toStoredCommand({ ...command, keep: undefined }),
    payload: codec.decode(payload),
    ...(metadata !== undefined && { metadata: codec.decode(metadata) as Metadata }),
    ...(delayMs && { delayMs }),
  };
}

/**
 * The expected command as a dispatch would store it: without the fields that its schema drops, and made of this
 * realm's objects. An assertion cannot wait for an asynchronous schema, so there the whole payload is compared.
 */
function asStored(expected: Expected, codec: PayloadCodec): Expected {
  if (typeof expected !== 'object' || expected === null || !('payload' in expected)) return expected;
  const { name, payload } = expected;
  const policy = policyOf(expected);
  try {
    const text = policy && payloadToStore(policy, payload, codec);
    if (isPromise(text)) text.catch(() => undefined);
    return { name, payload: codec.decode(typeof text === 'string' ? text : codec.encode(payload, name)) };
  } catch {
    // What cannot be stored equals nothing that was.
    return expected;
  }
}

function matching(all: readonly Dispatched[], expected: Expected): Dispatched[] {
  // Anything else would match nothing, and so let assertNotDispatched pass.
  if (typeof expected?.name !== 'string' || !('policy' in expected || 'payload' in expected)) {
    throw invalidOption('The expected command', 'a definition, or what calling one returns', expected);
  }
  const named = all.filter(({ name }) => name === expected.name);
  return 'payload' in expected ? named.filter(({ payload }) => isDeepStrictEqual(payload, expected.payload)) : named;
}

function assertCount(
  all: readonly Dispatched[],
  expected: Expected,
  times: number | undefined,
  caller: (expected: Expected) => void,
): void {
  const found = matching(all, expected).length;
  if (times === undefined ? found > 0 : found === times) return;
  const wish = times === 0 ? 'not to be dispatched' : `to be dispatched${times ? ` ${timesOf(times)}` : ''}`;
  const verdict = `Expected ${show(expected)} ${wish}, but it was ${found === 0 ? 'not' : `dispatched ${timesOf(found)}`}.`;
  const nearestFirst = all.toSorted((a, b) => Number(b.name === expected.name) - Number(a.name === expected.name));
  const lines = nearestFirst.slice(0, SHOWN).map(show);
  if (all.length > SHOWN) lines.push(`and ${all.length - SHOWN} more`);
  const evidence = all.length === 0 ? 'Nothing was dispatched.' : ['Dispatched:', ...lines].join('\n  ');
  throw new AssertionError({ message: `${verdict}\n${evidence}`, stackStartFn: caller });
}

function timesOf(count: number): string {
  return count === 1 ? 'once' : `${count} times`;
}

function show(command: Expected): string {
  const options = { depth: 5, compact: true, breakLength: Number.POSITIVE_INFINITY, maxStringLength: 200 };
  return `"${command.name}"${'payload' in command ? ` ${inspect(command.payload, options)}` : ''}`;
}

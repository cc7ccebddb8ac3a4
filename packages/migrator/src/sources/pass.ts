import { setImmediate as nextTurn } from 'node:timers/promises';
import { toStoredError } from '@keelq/core/storage';
import { type Bytes, toId } from '../bytes.js';
import { createDecoder } from '../decoders/built-in.js';
import type { Server } from '../run/server.js';
import type { Tally } from '../run/tally.js';
import { type Arrival, type Converter, type Decode, type Facts, type State, toUnreadable } from '../target/convert.js';
import type { Outcome, Target, Transfer } from '../target/target.js';

export const SKIP_REASONS = ['duplicate', 'conflict', 'vanished', 'changed', 'otherType'] as const;
export type SkipReason = (typeof SKIP_REASONS)[number];

/** The codes of unreadable values. They tell a later run which hash the command belongs in. */
export const UNREADABLE = { pending: 'KEELQ_UNREADABLE_PENDING', failed: 'KEELQ_UNREADABLE_FAILED' } as const;

/** The `COUNT` of every scan. */
export const PAGE_SIZE = 500;
/** How often a value that keeps changing is read before it is left for the next run. */
const MAX_READS = 3;
/** A scan can ask for its next page only between turns, and the server should not wait while a batch is decoded. */
const VALUES_PER_TURN = 40;

const decodeBuiltIn = createDecoder();

const FAILED_EARLIER = toStoredError({
  name: 'FailedBeforeMigration',
  message: 'The command had failed in the old layout, which kept no reason',
});

/** What one pass over the old layout works with. */
export interface Pass {
  readonly server: Server;
  readonly target: Target;
  readonly tally: Tally<SkipReason>;
  readonly converter: Converter;
  readonly decode: Decode | undefined;
  /** How many keys of the old layout the pass has met so far. */
  oldKeysFound: number;
  progress(): void;
}

export interface OldValue {
  readonly id: Bytes;
  readonly state: State;
  readonly bytes: Buffer;
}

export type OldTransfer<T extends OldValue> = Transfer & { readonly source: T };

export async function convertAll<T extends OldValue>(pass: Pass, values: readonly T[]): Promise<OldTransfer<T>[]> {
  const transfers: OldTransfer<T>[] = [];
  for (const source of values) {
    const { state, bytes } = source;
    const facts = { id: toId(source.id), original: bytes, error: state === 'failed' ? FAILED_EARLIER : undefined };
    let decoded: Decoded | undefined;
    let arrival: Arrival | undefined;
    try {
      // It gets a copy, since the bytes are also the proof that the source has not changed.
      if (pass.decode) decoded = await pass.decode(Buffer.from(bytes), { id: facts.id, state });
      decoded ??= decodeBuiltIn(bytes);
    } catch (cause) {
      arrival = toUnreadable(facts, cause, UNREADABLE[state]);
    }
    arrival ??= convert(pass.converter, decoded as Decoded, facts, state);
    if (transfers.push({ source, arrival, outcome: undefined }) % VALUES_PER_TURN === 0) await nextTurn();
  }
  return transfers;
}

type Decoded = Parameters<Converter['convert']>[0];

function convert(converter: Converter, decoded: Decoded, facts: Facts, state: State): Arrival {
  const { name, payload, queue, truncatedDates } = decoded;
  const command = { name: converter.nameFor(name), payload, queue, truncatedDates };
  try {
    return converter.convert(command, facts);
  } catch (cause) {
    return toUnreadable(facts, cause, UNREADABLE[state]);
  }
}

/** Counts the outcomes, and returns the sources that changed and should be read again. */
export function settle<T extends OldValue>({ tally }: Pass, transfers: readonly OldTransfer<T>[], reads: number): T[] {
  const again: T[] = [];
  for (const { source, arrival, outcome } of transfers) {
    if (outcome === 'changed' && reads < MAX_READS) again.push(source);
    else tally.count(arrival, outcome as Outcome);
  }
  return again;
}

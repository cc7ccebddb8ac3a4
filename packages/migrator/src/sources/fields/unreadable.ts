import { decodeRecord, unreadableBytes } from '@keelq/redis-repo/layout';
import { STATES, type State } from '../../target/convert.js';
import { UNREADABLE } from '../pass.js';
import { type Field, type Hash, isForeign } from './scan.js';

/** An old value that waits inside a failed record because it could not be read, and the state that it had. */
interface Unreadable {
  readonly state: State;
  readonly bytes: Buffer;
}

/** Undefined for any other field. */
export function unwrapUnreadable(hash: Hash, { field, value }: Field): Unreadable | undefined {
  if (!hash.own || hash.state !== 'failed' || isForeign({ field, value })) return undefined;
  const { name, error } = decodeRecord('', value.toString('latin1'));
  if (name !== '') return undefined;
  const bytes = unreadableBytes(value);
  const state = formerState(error?.code, { field, value: bytes });
  return state && { state, bytes };
}

function formerState(code: unknown, wrapped: Field): State | undefined {
  // A field that was written over a waiting command has that command's turn, so a worker can meet it before a pass.
  if (code === 'KEELQ_CORRUPT_COMMAND') return isForeign(wrapped) ? 'pending' : undefined;
  return STATES.find((was) => code === UNREADABLE[was]);
}

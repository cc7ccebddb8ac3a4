import { type Item, type Producer, TOP_PRIORITY } from '../contenders/contender.js';
import { type Payload, payloadMaker, type Shape } from './payloads.js';

/** How many ordering keys, debounce keys or tenants the commands take in turn. */
const KEYS = 1000;
const MANY_TENANTS = 100_000;

const priorityOf = (n: number): number => 1 + (n % TOP_PRIORITY);

const KINDS = {
  plain: (payload: Payload): Item => ({ payload }),
  prioritised: (payload: Payload): Item => ({ payload, priority: priorityOf(payload.n) }),
  ordered: (payload: Payload): Item => ({ payload, orderingKey: `key-${payload.n % KEYS}` }),
  debounced: (payload: Payload): Item => ({ payload, debounceKey: `key-${payload.n % KEYS}` }),
  'one-tenant': (payload: Payload): Item => ({ payload, tenant: 'busy' }),
  tenants: (payload: Payload): Item => ({ payload, tenant: `tenant-${payload.n % KEYS}` }),
  'many-tenants': (payload: Payload): Item => ({ payload, tenant: `tenant-${payload.n % MANY_TENANTS}` }),
};

export type Kind = keyof typeof KINDS;

export interface ItemOptions {
  readonly shape?: Shape;
  readonly kind?: Kind;
  /** The first payload's number. */
  readonly from?: number;
}

/** Makes lists of items, with numbers that never repeat and all have eight digits. */
export function itemMaker({ shape, kind = 'plain', from = 10_000_000 }: ItemOptions): (count: number) => Item[] {
  const payloadOf = payloadMaker(shape);
  let next = from;
  return (count) => Array.from({ length: count }, () => KINDS[kind](payloadOf(next++)));
}

/** Dispatches one list after another: of 1,000 commands, or of 10 where each is a megabyte. */
export async function addInLists(producer: Producer, items: readonly Item[], shape?: Shape): Promise<void> {
  const length = shape?.startsWith('1mb') ? 10 : 1000;
  for (let start = 0; start < items.length; start += length) await producer.addMany(items.slice(start, start + length));
}

/** Throws unless the commands ran in an order that their kind allows. */
export function checkOrder(kind: Kind | undefined, seen: readonly number[]): void {
  if (kind !== 'prioritised' && kind !== 'ordered' && kind !== 'tenants') return;
  const latest = new Map<number, number>();
  for (const n of seen) {
    const [lane, rank] = kind === 'prioritised' ? [0, -priorityOf(n)] : [n % KEYS, n];
    if (rank < (latest.get(lane) ?? rank)) throw new Error(`Command ${n} ran out of order`);
    latest.set(lane, rank);
  }
}

import { type Item, type Producer, TOP_PRIORITY } from '../contenders/contender.js';
import { type Payload, payloadMaker, type Shape } from './payloads.js';

/** How many ordering keys, debounce keys or tenants the commands take in turn. */
const KEYS = 1000;
const MANY_TENANTS = 100_000;
const DAY_MS = 86_400_000;
/** A worker has this many slots, and so at most this many commands between their claim and their start. */
const MOST_SLACK = 100;

const priorityOf = (n: number): number => 1 + (n % TOP_PRIORITY);

const KINDS = {
  plain: (payload: Payload): Item => ({ payload }),
  prioritised: (payload: Payload): Item => ({ payload, priority: priorityOf(payload.n) }),
  ordered: (payload: Payload): Item => ({ payload, orderingKey: `key-${payload.n % KEYS}` }),
  debounced: (payload: Payload): Item => ({ payload, debounceKey: `key-${payload.n % KEYS}` }),
  tomorrow: (payload: Payload): Item => ({ payload, runAt: Date.now() + DAY_MS + (payload.n % DAY_MS) }),
  'busy-key': (payload: Payload): Item => ({ payload, orderingKey: 'busy', runAt: Date.now() + DAY_MS }),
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

/** Commands that were claimed at about the same time may start in either order, as BullMQ's sometimes do. */
function checkPriorities(seen: readonly number[]): void {
  const slack = Math.min(MOST_SLACK, Math.floor(seen.length / TOP_PRIORITY));
  let lowestEarlier = TOP_PRIORITY;
  for (let index = slack; index < seen.length; index++) {
    const n = seen[index] as number;
    lowestEarlier = Math.min(lowestEarlier, priorityOf(seen[index - slack] as number));
    if (priorityOf(n) > lowestEarlier) throw new Error(`Command ${n} ran out of order`);
  }
}

function checkOrderInKeys(seen: readonly number[]): void {
  const latest = new Map<number, number>();
  for (const n of seen) {
    if (n < (latest.get(n % KEYS) ?? n)) throw new Error(`Command ${n} ran out of order`);
    latest.set(n % KEYS, n);
  }
}

/** Throws unless the commands ran in an order that their kind allows. */
export function checkOrder(kind: Kind | undefined, seen: readonly number[]): void {
  if (kind === 'prioritised') checkPriorities(seen);
  if (kind === 'ordered' || kind === 'tenants') checkOrderInKeys(seen);
}

// Carries a thrown value from one process to another, so that `backoff` or `onEvent` in the monitor can read what a
// handler threw under `--isolate` as if it had been thrown there: its fields at any depth, its causes and its class.
// The value is flattened into a table of nodes, which keeps cycles, and is walked breadth first, so that a bound on the
// size cuts off the remotest fields. Functions cannot cross, and are left out.
import { types } from 'node:util';
import { deserialize, serialize } from 'node:v8';
import { adopt, lineageOf } from './error-classes.js';

/** An HTTP client's error leads to its request, its socket and on from there. This is ample for the response's data. */
const MOST_NODES = 5000;

type Reference = { readonly node: number } | { readonly value: unknown };

interface Node {
  readonly kind: 'error' | 'object' | 'array' | 'map' | 'set' | 'headers' | 'url';
  readonly lineage?: readonly string[];
  readonly entries: readonly (readonly [key: Reference, value: Reference, enumerable: boolean])[];
}

type Entry = readonly [key: unknown, value: unknown, enumerable?: boolean];

export function packError(thrown: unknown): string {
  const found = new Map<object, number>();
  const refer = (value: unknown): Reference => {
    if (typeof value === 'function' || typeof value === 'symbol') return { value: undefined };
    if (typeof value !== 'object' || value === null || isLeaf(value)) return { value };
    if (!found.has(value) && found.size < MOST_NODES) found.set(value, found.size);
    return found.has(value) ? { node: found.get(value) as number } : { value: undefined };
  };
  const root = refer(thrown);
  const nodes: Node[] = [];
  // A Map's iterator also visits what `refer` adds on the way.
  for (const value of found.keys()) {
    const kind = kindOf(value);
    const entries = entriesOf(value, kind).map(
      ([key, item, shown = true]) => [refer(key), refer(item), shown] as const,
    );
    nodes.push({ kind, entries, lineage: kind === 'error' ? lineageOf(value) : undefined });
  }
  return serialize({ root, nodes }).toString('base64');
}

export function unpackError(packed: string): unknown {
  const { root, nodes }: { root: Reference; nodes: Node[] } = deserialize(Buffer.from(packed, 'base64'));
  const values = nodes.map(createEmpty);
  const resolve = (reference: Reference): unknown => ('node' in reference ? values[reference.node] : reference.value);
  nodes.forEach(({ entries }, index) => {
    for (const [key, item, enumerable] of entries)
      put(values[index] as object, resolve(key), resolve(item), enumerable);
  });
  return resolve(root);
}

function isLeaf(value: object): boolean {
  return types.isDate(value) || types.isRegExp(value) || types.isArrayBuffer(value) || ArrayBuffer.isView(value);
}

function kindOf(value: object): Node['kind'] {
  if (value instanceof Error || types.isNativeError(value)) return 'error';
  if (Array.isArray(value)) return 'array';
  if (types.isMap(value)) return 'map';
  if (types.isSet(value)) return 'set';
  if (value instanceof URL) return 'url';
  return Object.prototype.toString.call(value) === '[object Headers]' ? 'headers' : 'object';
}

function entriesOf(value: object, kind: Node['kind']): Entry[] {
  if (kind === 'url') return [['href', String(value)]];
  if (kind === 'set') return [...(value as Set<unknown>)].map((item) => [undefined, item]);
  if (kind === 'map' || kind === 'headers') return [...(value as Map<unknown, unknown>)];
  const own = kind === 'error' ? ['name', ...Object.getOwnPropertyNames(value)] : Object.keys(value);
  const read = (key: string): Entry[] => {
    try {
      const item: unknown = Reflect.get(value, key);
      return typeof item === 'function' ? [] : [[key, item, Object.prototype.propertyIsEnumerable.call(value, key)]];
    } catch {
      // One getter that throws must not hide the other fields.
      return [];
    }
  };
  return [...new Set([...own, ...gettersOf(value)])].flatMap(read);
}

/** A class's getters, such as a `Response`'s `status`, may read private fields, so their values are sent. */
function gettersOf(value: object): string[] {
  const prototype: object | null = Object.getPrototypeOf(value);
  if (prototype === null || prototype === Object.prototype) return [];
  const descriptors = Object.entries(Object.getOwnPropertyDescriptors(prototype));
  return [...descriptors.filter(([, { get }]) => get).map(([key]) => key), ...gettersOf(prototype)];
}

function createEmpty({ kind, lineage = [] }: Node): object {
  switch (kind) {
    case 'error':
      return adopt(new Error(), lineage);
    case 'array':
      return [];
    case 'map':
      return new Map();
    case 'set':
      return new Set();
    case 'headers':
      return new Headers();
    case 'url':
      return new URL('about:blank');
    case 'object':
      return {};
  }
}

function put(target: object, key: unknown, value: unknown, enumerable: boolean): void {
  if (target instanceof Map) target.set(key, value);
  else if (target instanceof Set) target.add(value);
  else if (target instanceof URL) target.href = value as string;
  else if (kindOf(target) === 'headers') (target as Headers).append(key as string, value as string);
  else Object.defineProperty(target, key as string, { value, enumerable, writable: true, configurable: true });
}

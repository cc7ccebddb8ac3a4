import { scanPages } from '@keelq/redis-repo/layout';
import { type Bytes, toBytes } from '../../bytes.js';
import type { Server } from '../../run/server.js';
import { STATES, type State } from '../../target/convert.js';
import { PAGE_SIZE } from '../pass.js';

type Page = [cursor: Buffer, items: Buffer[]];

export interface OldKey {
  readonly key: Bytes;
  readonly id: Bytes;
  readonly state: State;
}

/** Pages of the keys in the old layout on one node. A key can come more than once. */
export async function* scanOldKeys(
  server: Server,
  node: string | undefined,
  ...filter: string[]
): AsyncGenerator<OldKey[]> {
  const { prefix } = server.redis;
  // This matches `pending` and `failed` letter by letter. A glob has no "or", and two scans would walk the server twice.
  const pattern = `${prefix.replace(/[\\*?[\]]/g, '\\$&')}:[pf][ea][ni][dl][ie][nd]*`;
  const starts = STATES.map((state) => ({ state, start: `${prefix}:${state}:` }));
  const page = (cursor: string): Promise<Page> =>
    server.read(['SCAN', cursor, 'MATCH', pattern, 'COUNT', `${PAGE_SIZE}`, ...filter], { node });
  for await (const names of scanPages(page)) {
    const found: OldKey[] = [];
    for (const name of names) {
      const key = toBytes(name);
      const text = key.toString();
      const match = starts.find(({ start }) => text.startsWith(start));
      if (!match) continue;
      const id = typeof key === 'string' ? key.slice(match.start.length) : key.subarray(Buffer.byteLength(match.start));
      found.push({ key, id, state: match.state });
    }
    yield found;
  }
}

import { checkKnown } from '@keelq/core/storage';
import { CONNECTION_OPTIONS, type ConnectionOptions } from '@keelq/redis-repo/layout';
import { withServer } from './run/server.js';
import { findHashes, isForeign, scanFields } from './sources/fields/scan.js';
import { unwrapUnreadable } from './sources/fields/unreadable.js';
import { scanOldKeys } from './sources/keys/scan.js';

/** Pages looked at on each node, and in each hash. */
const MAX_PAGES = { keys: 200, fields: 20 };

export interface Leftovers {
  /** String keys in the old layout. */
  readonly oldKeys: number;
  /** Fields of the two hashes that another program wrote. No worker runs them. */
  readonly foreignFields: number;
  /** Old values that wait among the failed commands because they could not be read. Every run tries them again. */
  readonly unreadable: number;
  /** False if there was more than it looked at, so that the counts are lower bounds. */
  readonly complete: boolean;
}

/** Looks for what `migrate` would take over, among about 100,000 keys of each node and 10,000 fields of each hash. */
export async function findLeftovers(options: ConnectionOptions): Promise<Leftovers> {
  checkKnown('findLeftovers', options, CONNECTION_OPTIONS);
  return withServer(options, async (server) => {
    const found = { oldKeys: 0, foreignFields: 0, unreadable: 0, complete: true };
    async function* firstPages<T>(pages: AsyncIterable<T>, most: number): AsyncGenerator<T> {
      let seen = 0;
      for await (const page of pages) {
        if (seen++ === most) {
          found.complete = false;
          return;
        }
        yield page;
      }
    }
    for (const node of await server.nodes()) {
      const pages = scanOldKeys(server, node, 'TYPE', 'string');
      for await (const page of firstPages(pages, MAX_PAGES.keys)) found.oldKeys += page.length;
    }
    for (const hash of await findHashes(server)) {
      const pages = scanFields(server, hash);
      for await (const page of firstPages(pages, MAX_PAGES.fields)) {
        found.foreignFields += page.filter(isForeign).length;
        found.unreadable += page.filter((field) => unwrapUnreadable(hash, field)).length;
      }
    }
    return found;
  });
}

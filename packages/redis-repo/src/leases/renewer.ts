import { Script } from '../lua/script.js';
import { OwnScriptClient } from '../transport/script-client.js';
import type { KeptLease, ThreadData } from './thread-data.js';

const RENEW = new Script('renew');

/** A silent socket must be replaced several times within a lease. */
const REPLY_TIMEOUT_MS = 1500;
/** One slow moment must not cost a connection for the rest of the worker's life. */
const DISCONNECT_AFTER_MS = 10_000;

/** Returns a function that renews a lease over a connection of its own. It never rejects. */
export function createRenewer({ recipe, prefix, leaseMs }: ThreadData): (lease: KeptLease) => Promise<void> {
  const options = { ...recipe.options, replyTimeoutMs: REPLY_TIMEOUT_MS };
  const underWay = new Set<string>();
  let client: OwnScriptClient | undefined;
  const disconnect = setTimeout(() => {
    void client?.close().catch(() => {});
    client = undefined;
  }, DISCONNECT_AFTER_MS);
  return async ({ queue, lease }) => {
    disconnect.refresh();
    if (underWay.has(lease)) return;
    client ??= new OwnScriptClient({ recipe: { ...recipe, options }, prefix });
    underWay.add(lease);
    try {
      await (await client.open()).run(RENEW, queue, [lease, `${leaseMs}`]);
    } catch {
      // The next beat tries again, and the main thread's own calls report what is wrong.
    } finally {
      underWay.delete(lease);
    }
  };
}

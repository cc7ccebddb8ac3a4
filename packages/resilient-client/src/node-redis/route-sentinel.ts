import { RedisSentinel } from '@redis/client';
import type { Startup } from '../connection/startup.js';
import type { SentinelNodes } from '../topology/sentinel-nodes.js';
import {
  type Method,
  type NodeClient,
  override,
  overrideCommand,
  type SentinelClient,
  type SentinelLease,
  SUBSCRIPTION_METHODS,
} from './members.js';

type Work = (client: NodeClient) => Promise<unknown>;

/** Sends all that node-redis' Sentinel client would send, from its leases too, through this package's nodes. */
export function routeSentinel(sentinel: SentinelClient, startup: Startup, nodes: SentinelNodes): void {
  override(sentinel, {
    _execute: (isReadonly: boolean, work: Work) =>
      startup.whenOpen('Sentinel', () => work((isReadonly ? nodes.reader : nodes.main).socket.client)),
    async acquire(): Promise<SentinelLease> {
      // node-redis' own lease only counts towards masterPoolSize.
      const lease = await (RedisSentinel.prototype as unknown as SentinelClient).acquire.call(this);
      return startup
        .whenOpen('acquire', async () => routeLease(lease, startup, nodes))
        .catch((error: Error) => {
          lease.release();
          throw error;
        });
    },
    async use(work: (lease: SentinelLease) => Promise<unknown>): Promise<unknown> {
      const lease = await this.acquire();
      try {
        return await work(lease);
      } finally {
        lease.release();
      }
    },
  });
  for (const method of SUBSCRIPTION_METHODS) {
    overrideCommand(sentinel, method, (...args: unknown[]) =>
      startup.whenOpen(method.toUpperCase(), () =>
        (nodes.subscriber.socket.client as unknown as Record<typeof method, Method>)[method](...args),
      ),
    );
  }
}

function routeLease(lease: SentinelLease, startup: Startup, nodes: SentinelNodes): SentinelLease {
  const follower = nodes.lease();
  const release = lease.release.bind(lease);
  let released = false;
  override(lease._self, {
    get isOpen(): boolean {
      return startup.state === 'open';
    },
    get isReady(): boolean {
      return follower.node.isReady;
    },
    async _execute(_isReadonly: boolean, work: Work): Promise<unknown> {
      if (released) throw new Error('Attempted execution on released RedisSentinelClient lease');
      return work(follower.node.socket.client);
    },
    release(): void {
      release();
      released = true;
      nodes.release(follower);
    },
  });
  return lease;
}

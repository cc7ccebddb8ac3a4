import { type ClusterClient, type ClusterMember, type ClusterSlots, ignore, stateOf } from './members.js';

/** node-redis' map of which member of a cluster serves which keys. It makes a client for each member. */
export class SlotMap {
  readonly #slots: ClusterSlots;

  constructor(cluster: ClusterClient) {
    this.#slots = cluster._slots;
  }

  get isOpen(): boolean {
    return this.#slots.isOpen;
  }

  /** Whether the first discovery has succeeded. */
  get isKnown(): boolean {
    return this.#slots.isReady;
  }

  get primaries(): readonly ClusterMember[] {
    return this.#slots.masters;
  }

  ownerOf(hashSlot: number): ClusterMember | undefined {
    return this.#slots.slots[hashSlot]?.master;
  }

  memberAt(address: string): ClusterMember | undefined {
    return this.#slots.nodeByAddress.get(address);
  }

  /** Makes the member's client if it has none yet. */
  clientOf(member: ClusterMember): object {
    if (!member.client) this.#slots.nodeClient(member).catch(ignore);
    return member.client as object;
  }

  discover(): Promise<void> {
    return this.#slots.connect();
  }

  /** Asks again, with the member of one client first and that of another last. Never rejects. */
  rediscover({ first, last }: { first?: object; last?: object }): Promise<void> {
    const members = [...this.#slots.nodeByAddress.values()];
    const postponed = members.filter(({ client }) => client && stateOf(client) === last).map(({ address }) => address);
    return this.#slots.rediscover(first, new Set(postponed)).catch(ignore);
  }

  async close(): Promise<void> {
    this.#slots.clientSideCache?.onPoolClose();
    if (this.isOpen) await this.#slots.close();
  }

  destroy(): void {
    this.#slots.clientSideCache?.onPoolClose();
    if (this.isOpen) this.#slots.destroy();
  }
}

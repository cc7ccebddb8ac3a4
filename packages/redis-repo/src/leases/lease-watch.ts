/*
 * Decides which of a queue's other leases are dead. That a lease has expired by the server's clock is not enough: the
 * server may have been away, or its clock may have jumped, and then every lease looks expired. So a worker must also
 * have seen the lease stay as it is for a while, by its own clock and while it was in touch with the server. Any live
 * worker would have renewed in that time.
 */

/** A lease as a visit to the queue finds it. Without `expiresAt` it holds nothing, and its worker seems to have gone. */
export interface Sighting {
  readonly lease: string;
  readonly expiresAt?: number;
  /** Storage has other proof that it is dead. */
  readonly dead?: true;
}

export interface LeaseFindings {
  /** To be ended, if storage agrees that they are as seen and past their time. */
  readonly silent: readonly (Sighting & { readonly silentMs: number })[];
  /** When to look again, if a lease may have become dead by then. */
  readonly lookAgainInMs: number | undefined;
}

/** How long a lease must stay unchanged. It leaves time for a detection within 15 s under the default lease. */
function silenceMsFor(leaseMs: number): number {
  return Math.ceil(Math.min(7000, 0.7 * leaseMs));
}

/** After an outage every client needs this long to reconnect, however short the leases. */
export function graceMsFor(leaseMs: number): number {
  return Math.max(2500, silenceMsFor(leaseMs));
}

export class LeaseWatch {
  readonly #leaseMs: number;
  #seen = new Map<string, { readonly expiresAt: number | undefined; readonly since: number }>();
  #inTouchSince: number | undefined;

  constructor(leaseMs: number) {
    this.#leaseMs = leaseMs;
  }

  /** The server may have been away, so what was seen before says nothing. */
  reset(): void {
    this.#seen.clear();
    this.#inTouchSince = undefined;
  }

  /** `now` is the worker's own monotonic time. */
  observe(sightings: readonly Sighting[], storageNow: number, now: number): LeaseFindings {
    this.#inTouchSince ??= now;
    const graceLeftMs = this.#inTouchSince + graceMsFor(this.#leaseMs) - now;
    const before = this.#seen;
    const silent: LeaseFindings['silent'][number][] = [];
    let lookAgainInMs: number | undefined;
    this.#seen = new Map();
    for (const sighting of sightings) {
      const { lease, expiresAt, dead } = sighting;
      const earlier = before.get(lease);
      const since = earlier && earlier.expiresAt === expiresAt ? earlier.since : now;
      this.#seen.set(lease, { expiresAt, since });
      const watchLeftMs = Math.max(graceLeftMs, since + silenceMsFor(this.#leaseMs) - now);
      if (dead || watchLeftMs <= 0) silent.push({ ...sighting, silentMs: now - since });
      // A lease that was renewed while the clock ran ahead is over once it has been silent for its length.
      const expiresInMs = (expiresAt ?? 0) - storageNow;
      const lengthLeftMs = since + this.#leaseMs - now;
      const leftMs = Math.max(watchLeftMs, lengthLeftMs > 0 ? Math.min(expiresInMs, lengthLeftMs) : expiresInMs);
      // A lease that is renewed between two visits needs no extra one.
      const suspicious = since < now || (expiresAt ?? 0) <= storageNow;
      if (suspicious && leftMs > 0) lookAgainInMs = Math.min(lookAgainInMs ?? leftMs, leftMs);
    }
    return { silent, lookAgainInMs };
  }
}

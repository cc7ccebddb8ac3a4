import { RENEW, type RenewReply, SWEEP } from '../scripts/lease.js';
import { REPAIR } from '../scripts/repair.js';
import type { ScriptClient } from '../transport/script-client.js';

export interface LeaseTerms {
  readonly queue: string;
  readonly lease: string;
  readonly leaseMs: number;
  /** From `encodeLimits`. */
  readonly limits: string;
}

export interface Renewal {
  readonly lease: string;
  readonly lost: boolean;
  readonly aborted: readonly string[];
}

/** A renewal also brings word of cancelled commands, so even a long lease is renewed every second. */
export function renewalIntervalMs(leaseMs: number): number {
  return Math.min(1000, Math.ceil(leaseMs / 5));
}

/** With `description`, takes the lease. */
export async function renew(link: ScriptClient, terms: LeaseTerms, description?: string): Promise<RenewReply> {
  const { queue, lease, leaseMs, limits } = terms;
  const normalGapMs = 3 * renewalIntervalMs(leaseMs);
  // Long enough for every client to reconnect, however short the lease.
  const calmMs = Math.ceil(Math.min(7000, Math.max(2500, 0.7 * leaseMs)));
  const args = [lease, `${leaseMs}`, `${normalGapMs}`, `${calmMs}`, limits];
  return (await link.run(RENEW, queue, description === undefined ? args : [...args, description])) as RenewReply;
}

type SweepReason = { readonly token: string } | { readonly ending: string; readonly clean: boolean };

/** Puts back the commands of leases that have expired, or of one lease that is to end now. */
export async function sweep(link: ScriptClient, queue: string, reason: SweepReason): Promise<void> {
  const args = 'token' in reason ? [reason.token, '', '0'] : ['', reason.ending, reason.clean ? '1' : '0'];
  for (let cursor = '0'; cursor !== ''; ) cursor = (await link.run(SWEEP, queue, [cursor, ...args])) as string;
}

/** Renews leases, and does the housekeeping that a renewal finds due. Runs in the main thread and in the heartbeat's. */
export class Renewer {
  readonly #open: () => Promise<ScriptClient>;
  readonly #onRenewal: (renewal: Renewal) => void;
  readonly #busy = new Set<string>();

  constructor(open: () => Promise<ScriptClient>, onRenewal: (renewal: Renewal) => void) {
    this.#open = open;
    this.#onRenewal = onRenewal;
  }

  /** A lease whose last renewal is still under way is left to it. */
  async renew(terms: LeaseTerms): Promise<void> {
    const { lease, queue } = terms;
    if (this.#busy.has(lease)) return;
    this.#busy.add(lease);
    try {
      const link = await this.#open();
      for (let again = true; again; ) {
        const reply = await renew(link, terms);
        const [aborted, token, moreToExpire, needsRepair] = reply === 'lost' ? [[], '', 0, 0] : reply;
        this.#onRenewal({ lease, lost: reply === 'lost', aborted });
        if (token !== '') await sweep(link, queue, { token });
        const moreToRepair = needsRepair === 1 && (await link.run(REPAIR, queue, [])) === 1;
        again = moreToExpire === 1 || moreToRepair;
      }
    } finally {
      this.#busy.delete(lease);
    }
  }
}

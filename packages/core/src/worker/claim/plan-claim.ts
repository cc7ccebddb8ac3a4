import { LIMITS } from '../../limits.js';

/** What one queue's consumer knows when it could make an exchange. */
export interface ClaimSnapshot {
  /** False while the worker stops, or hands commands back that a claim would overtake. */
  readonly claiming: boolean;
  /** Slots that no held command runs in or waits for. Negative while commands are prefetched. */
  readonly freeSlots: number;
  /** Held commands that have not started, with or without a slot. */
  readonly unstarted: number;
  /** How many commands are worth holding beyond the slots. */
  readonly prefetchTarget: number;
  /** Whether storage said that another claim may find work. */
  readonly more: boolean;
  /** Whether storage will say when there is work. If not, only a claim can find out. */
  readonly willBeTold: boolean;
  /** How many suspects the worker may take from this queue now. */
  readonly suspectRoom: number;
  /** Whether the last exchange asked for suspects and got none, as under a limit. Asking again at once would spin. */
  readonly suspectsRefused?: boolean;
  /** How many more commands it may claim in all. */
  readonly allowance: number;
}

export interface ClaimPlan {
  readonly count: number;
  readonly ahead: number;
  readonly suspects: number;
  /** Whether the claim alone is a reason to make an exchange. Otherwise it goes along with the next one. */
  readonly worthwhile: boolean;
}

/** Every exchange lists the commands that have not started, so there are never more than two claims' worth. */
export const MAX_UNSTARTED = 2 * LIMITS.batchCount;

/** Decides what the next exchange asks for. */
export function planClaim(snapshot: ClaimSnapshot): ClaimPlan {
  const { freeSlots, more, prefetchTarget, suspectRoom } = snapshot;
  const most = snapshot.claiming
    ? Math.min(LIMITS.batchCount, MAX_UNSTARTED - snapshot.unstarted, snapshot.allowance)
    : 0;
  const count = Math.max(0, Math.min(freeSlots, most));
  const prefetched = Math.max(0, -freeSlots);
  // A suspect needs a free slot, and prefetched commands would take every one.
  const ahead = more && suspectRoom === 0 ? Math.max(0, Math.min(prefetchTarget - prefetched, most - count)) : 0;
  const forSlots = count > 0 && (more || !snapshot.willBeTold || (suspectRoom > 0 && !snapshot.suspectsRefused));
  // Topping up only once half is gone gives fewer and larger exchanges.
  const forPrefetch = ahead > 0 && prefetched <= prefetchTarget / 2;
  return { count, ahead, suspects: Math.min(count, suspectRoom), worthwhile: forSlots || forPrefetch };
}

import type { Limits, QueueLimits } from '../storage/queue-limits.js';
import { ExpiringMap } from './expiring-map.js';
import { Throttle } from './throttle.js';

/** Stands for the whole queue wherever a tenant is expected. No tenant has an empty name. */
export const WHOLE_QUEUE = '';

/** The end of a hold that time alone does not end. */
export const NEVER = Number.MAX_SAFE_INTEGER;

/** Decides whether a command may start. The queue and each tenant are scopes, which all follow the same rules. */
export class Limiter {
  /** The limits that workers declare. */
  declared: QueueLimits | undefined;
  /** An operator's limits and pauses, by scope. */
  readonly overrides = new Map<string, QueueLimits>();
  readonly paused = new Set<string>();
  /** The pauses that handlers asked for. */
  readonly pausedUntil: ExpiringMap<number>;
  readonly #now: () => number;
  readonly #running = new Map<string, number>();
  readonly #throttles: ExpiringMap<Throttle>;

  constructor(now: () => number) {
    this.#now = now;
    this.pausedUntil = new ExpiringMap(now);
    this.#throttles = new ExpiringMap(now);
  }

  get queueLimits(): QueueLimits | undefined {
    return this.overrides.get(WHOLE_QUEUE) ?? this.declared;
  }

  /** Whether any scope has limits or is paused. */
  get limited(): boolean {
    const tenantOverrides = this.overrides.size - (this.overrides.has(WHOLE_QUEUE) ? 1 : 0);
    const rules = tenantOverrides + this.paused.size + this.pausedUntil.size;
    return rules > 0 || restricts(this.queueLimits) || restricts(this.queueLimits?.perTenant);
  }

  get pausedTenants(): Set<string> {
    return new Set([...this.paused, ...this.pausedUntil.keys()].filter((scope) => scope !== WHOLE_QUEUE));
  }

  running(scope: string): number {
    return this.#running.get(scope) ?? 0;
  }

  isPaused(scope: string): boolean {
    return this.paused.has(scope) || this.pausedUntil.get(scope) !== undefined;
  }

  /** Undefined if a command may start now. Otherwise the time at which to look again, or `NEVER`. */
  heldUntil(scope: string): number | undefined {
    if (this.paused.has(scope)) return NEVER;
    const { concurrency = Number.POSITIVE_INFINITY, rate } = this.#limitsOf(scope);
    const until = this.pausedUntil.get(scope) ?? (rate && this.#throttles.get(scope)?.opensAt(rate, this.#now()));
    return until ?? (this.running(scope) >= concurrency ? NEVER : undefined);
  }

  /** A shorter pause does not cut a longer one short. */
  pauseFor(scope: string, ms: number): void {
    const until = this.#now() + ms;
    if (until > (this.pausedUntil.get(scope) ?? 0)) this.pausedUntil.set(scope, until, ms);
  }

  start(tenant: string | undefined): void {
    for (const scope of scopesOf(tenant)) {
      this.#running.set(scope, this.running(scope) + 1);
      const { rate } = this.#limitsOf(scope);
      if (!rate) continue;
      const throttle = this.#throttles.get(scope) ?? new Throttle();
      throttle.noteStart(this.#now());
      this.#throttles.set(scope, throttle, rate.perMs);
    }
  }

  end(tenant: string | undefined): void {
    for (const scope of scopesOf(tenant)) {
      const left = this.running(scope) - 1;
      if (left > 0) this.#running.set(scope, left);
      else this.#running.delete(scope);
    }
  }

  #limitsOf(scope: string): Limits {
    return this.overrides.get(scope) ?? (scope === WHOLE_QUEUE ? this.declared : this.queueLimits?.perTenant) ?? {};
  }
}

function scopesOf(tenant: string | undefined): string[] {
  return tenant === undefined ? [WHOLE_QUEUE] : [WHOLE_QUEUE, tenant];
}

function restricts(limits: Limits | undefined): boolean {
  return limits?.concurrency !== undefined || limits?.rate !== undefined;
}

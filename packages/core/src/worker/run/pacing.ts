/** Handlers are started for this long at a stretch. With the last handler on top, that keeps a turn within about 10 ms. */
const SLICE_MS = 5;

/** A crash in a handler that blocks for this long would repeat commands that had finished well before it. */
const LONG_BLOCK_MS = 20;

/** Storage may be away, so such a handler waits no longer than this for earlier outcomes to be recorded. */
const LONGEST_WAIT_MS = 100;

/** Waiting for a handler's promise callbacks takes as long as a trivial handler does, so those are started in runs. */
const TRIVIAL_MS = 0.1;
const TRIVIAL_RUN = 16;

/** Whether the next handler should start only once the promise callbacks of those before it have run. */
export function mustSettleFirst(blocksForMs: number | undefined, startedSinceSettling: number): boolean {
  return startedSinceSettling >= (blocksForMs !== undefined && blocksForMs < TRIVIAL_MS ? TRIVIAL_RUN : 1);
}

/** A handler that has never run may block for any time. */
export function mayBlockLong(blocksForMs: number | undefined): boolean {
  return blocksForMs === undefined || blocksForMs >= LONG_BLOCK_MS;
}

export interface PacingSnapshot {
  /** Time spent in handlers since the event loop last had a turn. */
  readonly busyMs: number;
  /** For how long the next handler has lately blocked. Undefined if it has never run. */
  readonly blocksForMs: number | undefined;
  /** Whether there are outcomes that storage has not confirmed. */
  readonly outcomesPending: boolean;
  /** How long the next handler has already waited for those. */
  readonly waitedMs: number;
}

/** Whether to start the next handler now, to give the event loop a turn first, or to have the outcomes recorded first. */
export function pace({ busyMs, blocksForMs, outcomesPending, waitedMs }: PacingSnapshot): 'start' | 'turn' | 'record' {
  if (mayBlockLong(blocksForMs) && outcomesPending && waitedMs < LONGEST_WAIT_MS) return 'record';
  return busyMs >= SLICE_MS ? 'turn' : 'start';
}

/** A handler that blocks only now and then must be remembered as one that may, so the estimate falls slowly. */
export function updateBlocking(blocksForMs: number | undefined, tookMs: number): number {
  return Math.max(tookMs, (blocksForMs ?? 0) * 0.9);
}

/** Milliseconds on the machine's monotonic clock, so that times taken in different processes can be subtracted. */
export function now(): number {
  const [seconds, nanoseconds] = process.hrtime();
  return seconds * 1000 + nanoseconds / 1e6;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = now();
  await work();
  return now() - start;
}

/** Resolves, once the action is done, with the time at which it began. */
export async function startOf(action: () => unknown): Promise<number> {
  const start = now();
  await action();
  return start;
}

/** Converts a time since the epoch to the clock of `now`. */
export function fromEpoch(epochMs: number): number {
  // `Date.now()` is whole, so its lead over the other clock is truest just after it steps. It spins for two steps.
  let lead = Number.NEGATIVE_INFINITY;
  for (let steps = 0, last = Date.now(); steps < 2; ) {
    const wall = Date.now();
    lead = Math.max(lead, wall - now());
    if (wall !== last) [steps, last] = [steps + 1, wall];
  }
  return epochMs - lead;
}

/** What this process, its threads included, has used so far. */
export function cpuMicroseconds(): number {
  const { user, system } = process.cpuUsage();
  return user + system;
}

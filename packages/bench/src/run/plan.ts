/** How thorough a run is. Figures from runs with different modes are not comparable. */
export interface Mode {
  readonly quick: boolean;
  readonly scale: number;
}

/** What follows from a mode. */
export interface Plan {
  /** How long a sample of no fixed size should last. */
  readonly sampleMs: number;
  /** The same for the figures that the report opens with. */
  readonly headlineMs: number;
  /** The samples that a scenario takes, given how many it wants in a full run. */
  rounds(full?: number): number;
  /** A contender whose samples have together lasted this long takes no more. */
  readonly allowanceMs: number;
  /** A size under `--scale`. */
  scaled(size: number): number;
  /** The size of a big fixture, which a quick run also cuts to a tenth. */
  big(size: number): number;
}

export function planOf({ quick, scale }: Mode): Plan {
  const scaled = (size: number): number => Math.max(1, Math.round(size * scale));
  return {
    sampleMs: (quick ? 80 : 250) * scale,
    headlineMs: (quick ? 500 : 2000) * scale,
    rounds: (full = 3) => (quick ? Math.min(full, 2) : full),
    allowanceMs: quick ? 1000 : 13_000,
    scaled,
    big: (size) => scaled(quick ? size / 10 : size),
  };
}

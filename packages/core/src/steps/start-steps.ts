import type { BusConfig } from '../bus/config.js';
import { misuse } from '../limits.js';
import type { StepHost } from './step-host.js';
import type { Steps } from './steps.js';

export interface RunningSteps {
  readonly step: Steps;
  /** Whether the error comes from a step's recorded failure, which every further attempt would only meet again. */
  isFinal(error: unknown): boolean;
  /** The journal's keys to erase when the command fails for good with this error. */
  keysToErase(error: unknown): readonly string[];
}

/** A worker calls this when a handler first reads `context.step`. */
export function startSteps(_host: StepHost, _bus: BusConfig): RunningSteps {
  throw misuse('Steps are not available');
}

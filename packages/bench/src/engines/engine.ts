import type { Place } from '../contenders/contender.js';

/** How many workflows, or children of one, run at once. */
export const AT_ONCE = 100;

/** Records one step, in the engine's own way. */
export type RunStep = (name: string, work: () => Promise<number>) => Promise<number>;

/** A workflow's code, which is the same for every engine. */
export type Workflow = (input: number, runStep: RunStep) => Promise<unknown>;

/** An engine of durable steps, with a worker in this process. */
export interface StepEngine {
  /** Starts one workflow for each input, and resolves once the end of each has been recorded. */
  runAll(inputs: readonly number[]): Promise<void>;
  close(): Promise<void>;
}

export type OpenStepEngine = (place: Place, workflow: Workflow) => Promise<StepEngine>;

/** A library in which a parent can wait for its children, with a worker in this process. */
export interface TreeEngine {
  /** Starts a parent with one child for each number below `children`. Resolves with the sum of their results. */
  fanOut(children: number): Promise<number>;
  close(): Promise<void>;
}

export type OpenTreeEngine = (place: Place, child: (input: number) => Promise<number>) => Promise<TreeEngine>;

export function sumOf(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

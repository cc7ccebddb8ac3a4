import type { Place } from '../contenders/contender.js';
import { timed } from '../process/clock.js';
import { expectCount, rateOf, type Session } from './workload.js';

const ENGINES = {
  keelq: () => import('../engines/keelq.js'),
  DBOS: () => import('../engines/dbos.js'),
  OpenWorkflow: () => import('../engines/openworkflow.js'),
};

export interface StepsParams {
  readonly engine: keyof typeof ENGINES;
  readonly place: Place;
}

const STEPS = ['one', 'two', 'three', 'four', 'five'];

/** Times workflows of five steps, each of which adds one to the value of the step before. The rate is of steps. */
export async function open({ engine, place }: StepsParams): Promise<Session> {
  let stepRuns = 0;
  const finished = new Set<number>();
  const { runAll, close } = await (await ENGINES[engine]()).openSteps(place, async (input, runStep) => {
    let value = input;
    async function addOne(): Promise<number> {
      stepRuns++;
      return value + 1;
    }
    for (const name of STEPS) value = await runStep(name, addOne);
    if (value === input + STEPS.length) finished.add(input);
  });
  return {
    async sample(size) {
      stepRuns = 0;
      finished.clear();
      const inputs = Array.from({ length: size }, (_, index) => index + 1);
      const spanMs = await timed(() => runAll(inputs));
      expectCount('runs of steps', stepRuns, size * STEPS.length);
      expectCount('workflows with the right result', finished.size, size);
      return rateOf(stepRuns, spanMs);
    },
    close,
  };
}

import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '@keelq/testkit';
import { OpenWorkflow } from 'openworkflow';
import { BackendPostgres } from 'openworkflow/postgres';
import postgres from 'postgres';
import { databaseOf, POOL_SIZE } from '../contenders/postgres.js';
import { withCallers } from '../workloads/workload.js';
import { AT_ONCE, type OpenStepEngine } from './engine.js';

/** `connect` runs the migrations, but has no option for the size of its pool. */
async function openBackend(url: string): Promise<BackendPostgres> {
  await (await BackendPostgres.connect(url)).stop();
  const sql = postgres(url, { max: POOL_SIZE, transform: { column: { from: postgres.toCamel } } });
  return BackendPostgres.fromPool(sql);
}

export const openSteps: OpenStepEngine = async (place, workflow) => {
  const backend = await openBackend(databaseOf(place));
  const client = new OpenWorkflow({ backend });
  const flow = client.defineWorkflow<number, void>({ name: 'flow' }, async ({ input, step }) => {
    await workflow(input, (name, work) => step.run({ name }, work));
  });
  const worker = client.newWorker({ concurrency: AT_ONCE });
  let started = 0;
  return {
    async runAll(inputs) {
      await withCallers(AT_ONCE, inputs, (input) => flow.run(input));
      started += inputs.length;
      // The worker's own loop sleeps 50 ms or more whenever its slots are full. Calling `tick` keeps them busy.
      for (let claimed = 0; claimed < inputs.length; ) {
        const more = await worker.tick();
        claimed += more;
        if (more === 0) await sleep(1);
      }
      await until(async () => (await backend.countWorkflowRuns()).completed === started, { what: 'the last runs' });
    },
    close: () => worker.stop().then(() => backend.stop()),
  };
};

import { DBOS } from '@dbos-inc/dbos-sdk';
import { databaseOf, POOL_SIZE } from '../contenders/postgres.js';
import { withCallers } from '../workloads/workload.js';
import { AT_ONCE, type OpenStepEngine } from './engine.js';

/** A workflow is called directly, which is faster than putting it on one of DBOS's queues. */
export const openSteps: OpenStepEngine = async (place, workflow) => {
  const run = DBOS.registerWorkflow((input: number) => workflow(input, (name, work) => DBOS.runStep(work, { name })), {
    name: 'flow',
  });
  DBOS.setConfig({
    name: 'bench',
    systemDatabaseUrl: databaseOf(place),
    systemDatabasePoolSize: POOL_SIZE,
    runAdminServer: false,
    logLevel: 'error',
  });
  await DBOS.launch();
  return { runAll: (inputs) => withCallers(AT_ONCE, inputs, run), close: () => DBOS.shutdown({ deregister: true }) };
};

import { defineConfig } from 'vitest/config';
import base from '../../vitest.base.js';

const shared = {
  ...base.test,
  // The fault tests mostly wait on real leases and timeouts, so they overlap well even on two cores.
  maxWorkers: 5,
  maxConcurrency: 12,
  testTimeout: process.env.KEELQ_SOAK === '1' ? 900_000 : 200_000,
  execArgv: ['--disable-warning=KeelqWarning'],
};

/** These take more CPU than any others, and would bring `npm test` close to five minutes on a slow machine. */
const HEAVY = ['test/model.test.ts', 'test/contract-cluster.test.ts', 'test/topologies/failover.test.ts'];

/** These hold keelq to its promised times, which no process can keep while the other files take all the CPU. */
const TIMED = ['test/faults/outages.test.ts'];

export default defineConfig({
  test: {
    projects: [
      { test: { ...shared, name: 'quick', exclude: [...HEAVY, ...TIMED] } },
      { test: { ...shared, name: 'heavy', include: HEAVY } },
      { test: { ...shared, name: 'timed', include: TIMED, sequence: { groupOrder: 1 } } },
    ],
  },
});

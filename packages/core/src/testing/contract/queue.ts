import type { QueueRepository } from '../../storage/repository.js';
import { testCommandRepository } from './commands.js';
import { FEATURE_CASES } from './features.js';
import { INSPECTOR_CASES } from './inspector.js';
import { LEASE_CASES } from './leases.js';
import { ORDER_CASES } from './order.js';
import { Rig } from './rig.js';
import { type ContractCase, type ContractOptions, registerCases } from './suite.js';

const CASES = { ...ORDER_CASES, ...LEASE_CASES, ...INSPECTOR_CASES, ...FEATURE_CASES };

/** Registers the tests that a whole queue must pass, those of the five methods included. They run in real time. */
export function testQueueRepository(options: ContractOptions<QueueRepository>): void {
  testCommandRepository(options);
  const cases: Record<string, ContractCase<QueueRepository>> = {};
  for (const [name, run] of Object.entries(CASES)) {
    cases[name] = async (repository) => {
      const rig = new Rig(repository);
      try {
        await run(rig);
      } finally {
        await rig.close();
      }
    };
  }
  registerCases(options, cases);
}

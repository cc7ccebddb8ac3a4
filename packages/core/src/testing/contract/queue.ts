import type { QueueRepository } from '../../storage/repository.js';
import { CHILD_CASES } from './children.js';
import { testCommandRepository } from './commands.js';
import { CRASH_CASES } from './crashes.js';
import { DEBOUNCE_CASES } from './debounce.js';
import { FEATURE_CASES } from './features.js';
import { INSPECTOR_CASES } from './inspector.js';
import { JOURNAL_CASES } from './journals.js';
import { LEASE_CASES } from './leases.js';
import { LIMIT_CASES } from './limits.js';
import { OFFER_CASES } from './offers.js';
import { OPERATOR_CASES } from './operators.js';
import { ORDER_CASES } from './order.js';
import { RELAY_CASES } from './relay.js';
import { RESULT_CASES } from './results.js';
import { RETENTION_CASES } from './retention.js';
import { Rig } from './rig.js';
import { SCHEDULE_CASES } from './schedules.js';
import { type ContractCase, type ContractOptions, registerCases } from './suite.js';
import { TENANT_CASES } from './tenants.js';

const CASES = {
  ...ORDER_CASES,
  ...LEASE_CASES,
  ...CRASH_CASES,
  ...OFFER_CASES,
  ...LIMIT_CASES,
  ...TENANT_CASES,
  ...DEBOUNCE_CASES,
  ...RETENTION_CASES,
  ...RESULT_CASES,
  ...SCHEDULE_CASES,
  ...JOURNAL_CASES,
  ...CHILD_CASES,
  ...RELAY_CASES,
  ...INSPECTOR_CASES,
  ...OPERATOR_CASES,
  ...FEATURE_CASES,
};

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

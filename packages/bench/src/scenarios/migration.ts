import type { RedisServer } from '@keelq/testkit';
import type { Plan } from '../run/plan.js';
import type { MigrateParams } from '../workloads/migrate.js';
import { crowd, MILLION, writeMany } from './fixtures.js';
import { fitted } from './lineups.js';
import { count, type Draft, type Entry, rate, type Scenario, section } from './scenario.js';

/** The small payload, as PHP serializes an object of a class named Job. */
const PHP_VALUE =
  'O:3:"Job":6:{s:1:"n";i:10000000;s:2:"to";s:15:"ada@example.com";s:8:"template";s:7:"welcome";' +
  's:6:"userId";i:48213;s:6:"locale";s:5:"en-GB";s:6:"urgent";b:0;}';

/** Each sample starts with nothing of keelq's on the server, and a fresh set of old keys. */
function mover(name: string, server: RedisServer, params: Omit<MigrateParams, 'url'>): Entry {
  return {
    name,
    job: { workload: 'migrate', params: { ...params, url: server.url } },
    async around(sample) {
      const leftovers = await server.call<string[]>('KEYS', 'command:*');
      if (leftovers.length > 0) await server.call('DEL', ...leftovers);
      await writeMany(server, 'keys', 'command:pending:', params.size, PHP_VALUE);
      return sample();
    },
  };
}

function fromKeys(plan: Plan): Draft {
  const size = plan.big(100_000);
  return {
    id: 'migrate/keys',
    method:
      'PHP-serialized values, moved on loopback by `migrate()`, and by `SCAN` with one awaited script call per key, ' +
      'which does not decode them.',
    metrics: [rate(`Migrate ${count(size)} keys among ${count(plan.big(MILLION))} unrelated ones`, { ratio: 10 })],
    size,
    rounds: 1,
    long: true,
    async prepare(lab) {
      const server = await crowd(lab, plan);
      const entries = [
        mover('keelq', server, { way: 'keelq', size }),
        mover('script per key', server, { way: 'script-per-key', size }),
      ];
      return { entries };
    },
  };
}

function fromBullMQ(plan: Plan): Draft {
  return {
    id: 'migrate/bullmq',
    method: 'The whole call of `migrateFromBullMQ`, connecting included.',
    metrics: [rate('Migrate waiting BullMQ jobs')],
    size: fitted(plan),
    prepare: async (lab) => ({
      entries: [{ name: 'keelq', job: { workload: 'migrate-bullmq', params: { url: (await lab.emptyServer()).url } } }],
    }),
  };
}

export function migration(plan: Plan): Scenario[] {
  return section('Migration', [fromKeys(plan), fromBullMQ(plan)]);
}

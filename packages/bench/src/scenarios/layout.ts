import type { RedisServer } from '@keelq/testkit';
import type { Lab } from '../run/lab.js';
import type { Plan } from '../run/plan.js';
import type { ReadParams } from '../workloads/read.js';
import { backlog, crowd, fillWith, LEGACY, MILLION, withSecondClient, writeMany } from './fixtures.js';
import { count, type Draft, type Entry, type Lineup, PLAIN, type Scenario, section, time } from './scenario.js';

interface Layout {
  readonly name: string;
  readonly pending: number;
  readonly unrelated: number;
  /** The speed-up to reach over a key per command, at the round trip. */
  readonly ratio: number;
}

const ROUND_TRIP_MS = 0.5;
const RUNS = 15;
const KEYS = 'key per command';
const HASH = 'legacy:hash';

const READING =
  'Reading and decoding every pending command: with `getPendingCommands()`; with `SCAN`, `COUNT 100` and an awaited ' +
  '`GET` for each key; and with `HGETALL`.';

const ALONE: Layout = { name: '1k', pending: 1000, unrelated: 0, ratio: 160 };
const CROWDED: Layout = { name: 'crowded', pending: 1000, unrelated: 100_000, ratio: 348 };
const LAYOUTS: Layout[] = [
  { name: '100', pending: 100, unrelated: 0, ratio: 78 },
  ALONE,
  { name: '10k', pending: 10_000, unrelated: 0, ratio: 152 },
  CROWDED,
];

function reader(name: string, params: ReadParams): Entry {
  return { name, job: { workload: 'read', params } };
}

function titleOf({ pending, unrelated }: Layout, { scaled }: Plan): string {
  return `Read ${count(scaled(pending))} pending${unrelated ? ` among ${count(scaled(unrelated))} unrelated keys` : ''}`;
}

/** The same commands three times: as keys, in a plain hash and in keelq. */
function serverOf(lab: Lab, { name, pending, unrelated }: Layout, { scaled }: Plan): Promise<RedisServer> {
  return lab.fixture(`layout ${name}`, async (server) => {
    if (unrelated) await writeMany(server, 'keys', 'cache:', scaled(unrelated));
    await writeMany(server, 'keys', LEGACY, scaled(pending));
    await writeMany(server, 'fields', HASH, scaled(pending));
    await fillWith(lab, server, scaled(pending));
  });
}

function threeWays({ url, note }: { url: string; note?: string }): Lineup {
  const entries = [
    reader('keelq', { url, way: 'keelq', source: '' }),
    reader(KEYS, { url, way: 'keys', source: LEGACY }),
    reader('HGETALL', { url, way: 'hgetall', source: HASH }),
  ];
  return { entries, note };
}

function read(plan: Plan, layout: Layout, network: 'loopback' | 'distant'): Draft {
  const title = titleOf(layout, plan);
  const distant = network === 'distant';
  const metric = distant
    ? time('duration', title, { ratio: layout.ratio, against: KEYS })
    : time('duration', `${title}, on loopback`);
  return {
    id: `layout/${network}-${layout.name}`,
    method: READING,
    metrics: [{ ...metric, against: KEYS }],
    size: plan.scaled(layout.pending),
    rounds: RUNS,
    async prepare(lab) {
      const server = await serverOf(lab, layout, plan);
      return threeWays(distant ? await lab.distant(server, ROUND_TRIP_MS) : server);
    },
  };
}

/** On loopback, where a cost shows most and no two proxies' delays can differ. */
function crowdedBesideAlone(plan: Plan): Draft {
  return {
    id: 'layout/unrelated',
    method: READING,
    metrics: [time('duration', `${titleOf(CROWDED, plan)}, beside the same with none`, { ratio: 1 })],
    size: plan.scaled(CROWDED.pending),
    rounds: RUNS,
    isolated: true,
    async prepare(lab) {
      const entry = async (name: string, layout: Layout): Promise<Entry> =>
        reader(name, { url: (await serverOf(lab, layout, plan)).url, way: 'keelq', source: '' });
      return { entries: [await entry('keelq', CROWDED), await entry(PLAIN, ALONE)] };
    },
  };
}

function stall(plan: Plan): Draft {
  const size = plan.big(MILLION);
  const watched = (name: string, server: RedisServer, way: ReadParams['way'], source: string): Entry => ({
    ...reader(name, { url: server.url, way, source, bulk: true }),
    around: (sample) => withSecondClient(server, sample),
  });
  return {
    id: 'layout/stall',
    method: 'The slowest `PING` of a second client during one read. Here the `GET`s of a page are sent together.',
    metrics: [
      { ...time('stall', `Longest wait of a second client while ${count(size)} are read`), against: 'HGETALL' },
    ],
    size,
    rounds: 1,
    long: true,
    async prepare(lab) {
      const [hashed, keyed] = await Promise.all([backlog(lab, size), crowd(lab, plan)]);
      const entries = [
        watched('keelq', hashed, 'keelq', ''),
        watched(KEYS, keyed, 'keys', LEGACY),
        watched('HGETALL', hashed, 'hgetall', 'command:pending'),
      ];
      return { entries };
    },
  };
}

export function layout(plan: Plan): Scenario[] {
  return section('Storage layout', [
    ...LAYOUTS.map((one) => read(plan, one, 'loopback')),
    ...LAYOUTS.map((one) => read(plan, one, 'distant')),
    crowdedBesideAlone(plan),
    stall(plan),
  ]);
}

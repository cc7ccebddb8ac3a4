// A dry run leaves the server as it was, whatever the format of its queues, and reports what a real run then does.
import { readFileSync } from 'node:fs';
import { migrate, migrateFromBullMQ } from '@keelq/migrator';
import { startRedis } from '@keelq/testkit';
import Bull from 'bull';
import { Queue } from 'bullmq';
import { afterAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { load } from '../../redis-repo/test/format/dump.js';
import { imitate, shardsBehindOneAddress } from '../../redis-repo/test/managed/imitation.js';
import { json, snapshot } from './backlog.js';

const server = await startRedis();
const { url } = server;
const connection = { host: '127.0.0.1', port: server.port };
afterAll(() => server.close());
beforeEach(() => server.call('FLUSHALL'));

const META = { default: 'command:meta', mail: 'command:{mail}:meta' };
/** The fixtures have a pending command with each of these ids: `ready` in the default queue, and `named` in `mail`. */
const JOB_IDS = ['ready', 'named', 'free'];

function fixture(version) {
  const file = new URL(`../../redis-repo/test/format/version-${version}.json`, import.meta.url);
  return JSON.parse(readFileSync(file, 'utf8'));
}

/** Sends the commands named `mail` to the queue of that name. */
function decode(bytes) {
  return bytes.includes('"mail"') ? { ...JSON.parse(bytes), queue: 'mail' } : undefined;
}

async function addOldValues() {
  const keys = {
    'pending:key': json(1),
    'pending:mail-key': json(2, 'mail'),
    'pending:ready': json(3),
    'pending:named': json(4, 'mail'),
    'pending:twin': json(5),
    'pending:gibberish': 'gibberish',
    'failed:failed-key': json(6),
  };
  for (const [key, value] of Object.entries(keys)) await server.call('SET', `command:${key}`, value);
  await server.call('HSET', 'command:pending', 'twin', json(5), 'mail-field', json(7, 'mail'));
  await server.call('HSET', 'command:failed', 'failed-field', json(8));
}

async function addJobs(queue) {
  for (const jobId of JOB_IDS) await queue.add('work', {}, { jobId });
  await queue.close();
}

/** An old value whose id is taken is a conflict, while such a job moves under another id. */
const SOURCES = [
  {
    source: 'old keys and fields',
    commands: 8,
    conflicts: 2,
    fill: addOldValues,
    run: (options) => migrate({ url, decode, ...options }),
  },
  ...Object.keys(META).flatMap((queue) => {
    const run = (options) => migrateFromBullMQ({ url, source: 'jobs', queue, ...options });
    const jobs = { commands: JOB_IDS.length, conflicts: 0, run };
    return [
      { ...jobs, source: `BullMQ into ${queue}`, fill: () => addJobs(new Queue('jobs', { connection })) },
      { ...jobs, source: `Bull into ${queue}`, fill: () => addJobs(new Bull('jobs', { redis: connection })) },
    ];
  }),
];

/** The server's count of changes also shows a write that was undone, or that stored the same value again. */
async function serverState() {
  const [, changes] = /rdb_changes_since_last_save:(\d+)/.exec(await server.call('INFO', 'persistence'));
  return { keys: await snapshot(server), changes };
}

async function withoutChange(act) {
  const before = await serverState();
  const result = await act();
  expect(await serverState()).toEqual(before);
  return result;
}

async function setFormat(format, keys = Object.values(META)) {
  for (const key of keys) await server.call('HSET', key, 'format', format);
}

describe.each([
  { state: 'format 1', hasCommands: true, prepare: () => load(server, fixture(1)) },
  {
    state: 'an unfinished upgrade',
    hasCommands: true,
    prepare: () => load(server, fixture(1)).then(() => setFormat('upgrading')),
  },
  { state: 'format 2', hasCommands: true, prepare: () => load(server, fixture(2)) },
  { state: 'a server without keelq', hasCommands: false, prepare: async () => {} },
])('on $state', ({ hasCommands, prepare }) => {
  test.each(SOURCES)('a dry run of $source changes nothing, and foretells the real run', async (source) => {
    const { commands, conflicts, fill, run } = source;
    await prepare();
    await fill();

    const preview = await withoutChange(() => run({ dryRun: true }));

    const conflict = hasCommands ? conflicts : 0;
    expect(preview).toMatchObject({ moved: commands - conflict, skippedBecause: { conflict } });
    expect(preview).toEqual({ ...(await run({})), dryRun: true });
  });
});

test('a dry run leaves an empty server empty', async () => {
  expect(await withoutChange(() => migrate({ url, dryRun: true }))).toMatchObject({ moved: 0, skipped: 0 });
});

test('a dry run changes nothing in format 1 where there are shards', async () => {
  const { port, close } = await imitate(server, shardsBehindOneAddress);
  onTestFinished(close);
  const tag = (key) => key.replace(/^command:(?!\{|queues$)/, 'command:{default}:');
  await load(server, Object.fromEntries(Object.entries(fixture(1)).map(([key, value]) => [tag(key), value])));
  await addOldValues();
  const options = { url: `redis://127.0.0.1:${port}`, decode };

  const preview = await withoutChange(() => migrate({ ...options, dryRun: true }));

  expect(preview).toMatchObject({ moved: 6, unreadable: 1, skippedBecause: { conflict: 2, duplicate: 1 } });
  expect(preview).toEqual({ ...(await migrate(options)), dryRun: true });
});

test.each(SOURCES)('a dry run of $source refuses a newer format', async ({ fill, run }) => {
  await fill();
  await setFormat('3', [META.default]);
  await withoutChange(() => expect(run({ dryRun: true })).rejects.toMatchObject({ code: 'KEELQ_NEWER_FORMAT' }));
});

test('a dry run refuses a newer format in a named queue alone', async () => {
  await addOldValues();
  await setFormat('3', [META.mail]);
  const run = () => migrate({ url, decode, dryRun: true });
  await withoutChange(() => expect(run()).rejects.toMatchObject({ code: 'KEELQ_NEWER_FORMAT' }));
});

import { startRedis } from '@keelq/testkit';
import { afterAll, expect, test } from 'vitest';
import { Fleet } from '../dist/workloads/fleet.js';
import { open as openRead } from '../dist/workloads/read.js';
import { Rig } from '../dist/workloads/rig.js';

const SIZE = 4;
const server = await startRedis();
let places = 0;

afterAll(() => server.close());

/** Takes a sample in which `cheat` decides what is really dispatched, and whether the worker runs. */
async function sampleWith({ cheat = (items) => items, works = true, ...params }) {
  const rig = await Rig.open({ library: 'bee-queue', place: { url: server.url, name: `q${places++}` }, ...params });
  const session = rig.session(async (size) => {
    const items = cheat(rig.items(size));
    const settled = rig.ledger.untilSettled(items.length);
    await rig.producer.addMany(items);
    if (works) await rig.consumer.resume().then(() => settled);
    return { spanMs: 1, readings: {} };
  });
  return session.sample(SIZE).finally(session.close);
}

test.concurrent('an honest sample passes', async () => {
  await expect(sampleWith({})).resolves.toMatchObject({ spanMs: 1 });
});

test.concurrent.for([
  ['nothing ran', { works: false }, 'Expected 4 handler calls, found 0'],
  ['a command was lost', { cheat: (items) => items.slice(1) }, 'Expected 1 unfinished commands, found 0'],
  ['one ran twice', { cheat: (items) => items.with(1, items[0]) }, 'Expected 4 different commands, found 3'],
  [
    'a payload lost fields',
    { cheat: (items) => items.map(({ payload: { n } }) => ({ payload: { n } })) },
    'A payload changed',
  ],
  ['priorities were ignored', { kind: 'prioritised' }, 'ran out of order'],
  ['finished commands were not kept', { keeps: true }, 'Expected 4 kept commands, found 0'],
])('the check fails when %s', async ([, options, message]) => {
  await expect(sampleWith(options)).rejects.toThrow(message);
});

test.concurrent('the check of workers in other processes finds a lost command and a repeated one', async () => {
  const fleet = await Fleet.open({ library: 'bee-queue', place: { url: server.url, name: 'fleet' } });
  async function checkAfter(cheat) {
    const items = fleet.items(SIZE);
    const sent = cheat(items);
    await fleet.producer.addMany(sent);
    await fleet.untilSettled(sent.length);
    return fleet.check(items);
  }
  try {
    await fleet.resume();
    expect((await checkAfter((items) => items)).size).toBe(SIZE);
    await expect(checkAfter((items) => items.slice(1))).rejects.toThrow('Expected 4 handler calls, found 3');
    await expect(checkAfter((items) => items.with(1, items[0]))).rejects.toThrow('that never ran, found 1');
  } finally {
    await fleet.close();
  }
});

test.concurrent('a read that misses commands fails', async () => {
  const session = await openRead({ url: server.url, way: 'keys', source: 'absent:' });
  await expect(session.sample(SIZE).finally(session.close)).rejects.toThrow('Expected 4 commands, found 0');
});

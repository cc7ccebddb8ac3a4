import assert from 'node:assert/strict';
import { DEFAULT_QUEUE } from '../../limits.js';
import type { Overlap, ScheduleChange, StoredSchedule, Tick } from '../../storage/schedules.js';
import { assertFields, type Cases, HOUR, type Rig, range, until } from './rig.js';

function creation(name: string, nextAt: number | undefined): ScheduleChange {
  return { name, expected: undefined, to: { revision: 'r1', definition: `"é\n${name}`, nextAt } };
}

function put(rig: Rig, ...changes: ScheduleChange[]): Promise<boolean[]> {
  return rig.repository.schedules.put(DEFAULT_QUEUE, changes);
}

async function get(rig: Rig, name: string): Promise<StoredSchedule | undefined> {
  return (await rig.repository.schedules.get(DEFAULT_QUEUE, name)).schedule;
}

async function dueNames(rig: Rig): Promise<string[]> {
  return (await rig.repository.schedules.due(DEFAULT_QUEUE)).schedules.map(({ name }) => name);
}

/** Resolves with whether the tick was stored. */
async function fire(rig: Rig, id: string, overlap: Overlap, tick: Partial<Tick> = {}): Promise<boolean> {
  return (await rig.write({ id, tick: { schedule: overlap, time: 1, overlap, ...tick } })).length === 0;
}

/** Stored schedules and their ticks. */
export const SCHEDULE_CASES: Cases = {
  async 'a schedule changes only if it is as expected'(rig) {
    const { now } = await rig.repository.schedules.get(DEFAULT_QUEUE, 's');
    assert.deepEqual(await put(rig, creation('s', 5), creation('s', 6)), [true, false]);
    const stored = await get(rig, 's');
    assertFields(stored, { name: 's', revision: 'r1', definition: '"é\ns', nextAt: 5, lastTickAt: undefined });
    assert.ok((stored?.setAt ?? 0) >= now);
    const to = { revision: 'r2', definition: 'paused', nextAt: undefined };
    const expectations = [
      { revision: 'r0', nextAt: 5 },
      { revision: 'r1', nextAt: 4 },
      { revision: 'r1', nextAt: 5 },
    ];
    assert.deepEqual(await put(rig, ...expectations.map((expected) => ({ name: 's', expected, to }))), [
      false,
      false,
      true,
    ]);
    assertFields(await get(rig, 's'), to);
    assert.deepEqual(await put(rig, { name: 's', expected: to, to: undefined }, { name: 's', expected: to, to }), [
      true,
      false,
    ]);
    assert.equal(await get(rig, 's'), undefined);
    await rig.repository.schedules.put('mail', [creation('s', 5)]);
    assert.deepEqual(await rig.inspector.queues(), [DEFAULT_QUEUE, 'mail']);
  },

  async 'lists schedules in pages, soonest first and the paused last'(rig) {
    await put(rig, creation('paused', undefined), ...range(7).map((n) => creation(`s${n}`, 100 - Math.floor(n / 2))));
    const listed: StoredSchedule[] = [];
    let cursor: string | undefined;
    do {
      const page = await rig.repository.schedules.list(DEFAULT_QUEUE, { limit: 2, cursor });
      assert.ok(page.total === 8 && page.schedules.length <= 2);
      listed.push(...page.schedules);
      cursor = page.cursor;
    } while (cursor !== undefined);
    assert.deepEqual(
      listed.map(({ nextAt }) => nextAt),
      [97, 98, 98, 99, 99, 100, 100, undefined],
    );
    assert.equal(new Set(listed.map(({ name }) => name)).size, 8);
  },

  async 'a due schedule is given to one caller, and again once it is put'(rig) {
    const worker = await rig.claimer();
    const { now } = await rig.status();
    await put(rig, creation('later', now + HOUR), creation('paused', undefined));
    const reply = await worker.exchange({ count: 1, offer: 'wake' });
    assert.deepEqual([reply.schedulesDue, reply.now + (reply.wakeInMs ?? 0)], [false, now + HOUR]);
    await put(rig, creation('due', now));
    await until(() => worker.woken);
    assert.equal((await worker.exchange()).schedulesDue, true);
    assert.deepEqual((await Promise.all([dueNames(rig), dueNames(rig)])).flat(), ['due']);
    assert.equal((await get(rig, 'due'))?.nextAt, now);
    await put(rig, { ...creation('due', now), expected: { revision: 'r1', nextAt: now } });
    assert.deepEqual(await dueNames(rig), ['due']);
  },

  async 'one writer gets each tick through, and moves the schedule on'(rig) {
    await put(rig, creation('allow', 10));
    const tick = { time: 9, advance: { revision: 'r1', dueAt: 10, nextAt: 20 } };
    assert.equal(await fire(rig, 'stale', 'allow', { advance: { ...tick.advance, revision: 'r0' } }), false);
    assert.deepEqual((await Promise.all([...'ab'].map((id) => fire(rig, id, 'allow', tick)))).sort(), [false, true]);
    assertFields(await get(rig, 'allow'), { revision: 'r1', nextAt: 20, lastTickAt: 9 });
    assertFields((await (await rig.claimer()).exchange({ count: 5 })).claimed[0], { tickAt: 9, keyed: false });
    await rig.write('taken');
    const last = { time: 20, advance: { revision: 'r1', dueAt: 20, nextAt: undefined } };
    assert.equal(await fire(rig, 'taken', 'allow', last), false);
    assertFields(await get(rig, 'allow'), { nextAt: undefined, lastTickAt: 9 });
    assert.equal(await fire(rig, 'gone', 'allow', { ...tick, schedule: 'unknown' }), false);
    assert.deepEqual(await dueNames(rig), []);
  },

  async "under 'queue' one tick runs and at most one waits"(rig) {
    const worker = await rig.claimer();
    assert.deepEqual([await fire(rig, 'a', 'queue'), await fire(rig, 'b', 'queue')], [true, false]);
    await worker.claim();
    assert.deepEqual([await fire(rig, 'c', 'queue'), await fire(rig, 'd', 'queue')], [true, false]);
    assert.deepEqual(await worker.claim(), []);
    await worker.finish('a');
    assert.deepEqual(await worker.claim(), ['c']);
  },

  async "under 'skip' a tick is dropped while one is pending, and under 'allow' they run side by side"(rig) {
    const worker = await rig.claimer();
    await put(rig, creation('skip', 10));
    await fire(rig, 'a', 'skip');
    await worker.claim();
    assert.equal(await fire(rig, 'b', 'skip', { advance: { revision: 'r1', dueAt: 10, nextAt: 20 } }), false);
    assert.equal((await get(rig, 'skip'))?.nextAt, 20);
    await worker.finish('a');
    await fire(rig, 'c', 'skip');
    for (const id of 'de') await fire(rig, id, 'allow');
    assert.deepEqual(await worker.claim(), [...'cde']);
  },

  async 'names the schedules that live workers declare'(rig) {
    const schedule = { name: 'beat', command: 'job', queue: DEFAULT_QUEUE, everyMs: HOUR };
    const workers = [await rig.claimer({ schedules: [schedule] }), await rig.claimer({ schedules: [schedule] })];
    for (const worker of workers) {
      assert.deepEqual(await rig.repository.schedules.declared(DEFAULT_QUEUE), ['beat']);
      await worker.session.leave();
    }
    assert.deepEqual(await rig.repository.schedules.declared(DEFAULT_QUEUE), []);
  },
};

import assert from 'node:assert/strict';
import { DEFAULT_QUEUE } from '../../limits.js';
import { COMMAND_STATES } from '../../storage/inspector.js';
import { bucketOf, type Tally, type Totals } from '../../storage/tally.js';
import { idsOf } from './claimer.js';
import { assertFields, type Cases, HOUR, range } from './rig.js';
import { done, failed, succeeded, suspended } from './settlements.js';

/** What an operator sees. */
export const INSPECTOR_CASES: Cases = {
  async 'lists the default queue first, and keeps queues apart'(rig) {
    assert.deepEqual(await rig.inspector.queues(), [DEFAULT_QUEUE]);
    await rig.write({ id: 'a', queue: 'mail' });
    await rig.write({ id: 'a', queue: 'audit' });
    await rig.inspector.status('only-read');
    assert.deepEqual(await rig.inspector.queues(), [DEFAULT_QUEUE, 'audit', 'mail']);
    assert.equal(await rig.find('a'), undefined);
    assert.equal(await rig.inspector.apply('delete', 'mail', ['a']), 1);
    assertFields(await rig.inspector.find('audit', 'a'), { queue: 'audit', state: 'ready' });
  },

  async 'counts, lists and finds commands in every state'(rig) {
    assertFields(await rig.status(), { paused: false, oldestReadyMs: undefined, workers: [], unhandled: [] });
    await rig.write(
      'failed',
      'waiting',
      'completed',
      { id: 'running', orderingKey: 'k' },
      { id: 'blocked', orderingKey: 'k' },
      'ready',
    );
    await rig.write({ id: 'delayed', delayMs: HOUR, priority: 2 });
    const worker = await rig.claimer({ limits: { concurrency: 5 } });
    await worker.claim(4);
    const report = { running: 1, busySlots: 1, concurrency: 10, tallies: [] };
    const kept = succeeded('completed', { keep: { completed: { count: 1 } } });
    const { now } = await worker.exchange({ settlements: [failed('failed'), suspended('waiting'), kept], report });
    for (const state of COMMAND_STATES) {
      assert.deepEqual(await rig.list(state), [state]);
      assertFields(await rig.find(state), {
        state,
        name: 'job',
        cancelled: false,
        payload: state === 'completed' ? undefined : 1,
      });
    }
    assertFields(await rig.find('failed'), { attempts: 3, failedAt: now, dueAt: undefined });
    const delayed = await rig.find('delayed');
    assertFields(delayed, { priority: 2, dueAt: (delayed?.createdAt ?? 0) + HOUR, failedAt: undefined });
    await rig.assertCounts({ ready: 1, running: 1, delayed: 1, blocked: 1, waiting: 1, failed: 1, completed: 1 });
    const status = await rig.status();
    assertFields(status, { stalled: 0, failureGroups: 1, limits: { concurrency: 5 }, limitsOverridden: false });
    assert.equal(status.oldestReadyMs, status.now - ((await rig.find('ready'))?.createdAt ?? 0));
    assertFields(status.workers[0], { id: worker.id, running: 1, handles: ['job'], limits: { concurrency: 5 } });
    await assert.rejects(rig.list('ready', { limit: 501 }), { code: 'KEELQ_INVALID_OPTION', message: /limit/ });
  },

  async 'pages, filters, groups and selects failures'(rig) {
    const ids = range(120).map((index) => `id-${index}`);
    const isRare = (id: string): boolean => id.endsWith('0');
    await rig.write(...ids.map((id) => ({ id, name: isRare(id) ? 'rare' : 'job' })), 'pending');
    const worker = await rig.claimer({ handles: ['job', 'rare'] });
    await worker.claim(120);
    await worker.settle(...ids.map((id, index) => failed(id, isRare(id) ? 'refused' : `timeout ${index}`)));
    assert.deepEqual(await rig.inspector.failureGroups(DEFAULT_QUEUE), [
      { name: 'job', group: 'Error: timeout #', count: 108 },
      { name: 'rare', group: 'Error: refused', count: 12 },
    ]);
    assert.deepEqual(await rig.list('failed'), ids.toReversed());
    assert.deepEqual(await rig.list('failed', { name: 'rare', limit: 5 }), ids.filter(isRare).reverse());
    assert.deepEqual(await rig.select('failed', { group: 'Error: refused' }), ids.filter(isRare));
    assert.deepEqual(await rig.select('pending'), ['pending']);
    assert.equal(await rig.apply('retry', ...ids.filter(isRare), 'pending', 'unknown'), 12);
    assertFields(await rig.find('id-0'), { state: 'ready', attempts: 0, error: undefined, failedAt: undefined });
    assert.deepEqual((await rig.select('pending', { name: 'rare' })).sort(), ids.filter(isRare).sort());
    assert.equal(await rig.apply('delete', ...(await rig.select('failed'))), 108);
    assert.deepEqual(await rig.inspector.failureGroups(DEFAULT_QUEUE), []);
    await rig.assertCounts({ ready: 13 });
  },

  async 'a condition that is misspelt or is not text is refused, and does not match everything'(rig) {
    await rig.write('a');
    const refusal = { code: 'KEELQ_INVALID_OPTION' };
    const conditions: object[] = [{ status: 'failed' }, { name: () => 'job' }, { tenant: null }];
    for (const condition of conditions) {
      await assert.rejects(rig.list('ready', condition), refusal);
      await assert.rejects(rig.select('pending', condition), refusal);
      await assert.rejects(rig.inspector.apply('delete', DEFAULT_QUEUE, ['a'], condition), refusal);
    }
    await rig.assertCounts({ ready: 1 });
  },

  async 'select goes through many pages, and leaves out what fails after its start'(rig) {
    const ids = range(600).map((index) => `id-${index}`);
    const worker = await rig.claimer();
    const failAll = async (): Promise<void> => {
      for (let held = await worker.claim(); held.length > 0; held = await worker.claim()) {
        await worker.settle(...held.map((id) => failed(id)));
      }
    };
    for (const half of [ids.slice(0, 300), ids.slice(300)]) await rig.write(...half);
    assert.deepEqual(new Set(await rig.select('pending')), new Set(ids));
    await failAll();
    const selected: string[] = [];
    for await (const page of rig.inspector.select(DEFAULT_QUEUE, 'failed')) {
      assert.ok(selected.push(...page) <= ids.length, 'It goes on with later failures');
      await rig.apply('retry', ...page);
      await failAll();
    }
    assert.deepEqual(selected, ids);
  },

  async 'sums up what workers report, in all and for each name'(rig) {
    const worker = await rig.claimer();
    const tally = (name: string, succeeded: number): Tally => {
      return { name, succeeded, retried: 1, failed: 0, durationMs: 8, buckets: { [bucketOf(4)]: succeeded + 1 } };
    };
    const load = { running: 0, busySlots: 2, concurrency: 7 };
    await worker.exchange({ report: { ...load, tallies: [tally('job', 1), tally('busy', 5)] } });
    await worker.exchange({ report: { ...load, tallies: [tally('job', 1)] } });
    const history = await rig.inspector.history(DEFAULT_QUEUE);
    const sum = (field: keyof Totals): number => history.reduce((total, step) => total + step[field], 0);
    assert.deepEqual([sum('succeeded'), sum('retried'), sum('failed'), sum('durationMs')], [7, 3, 0, 24]);
    const { names, since, now } = await rig.inspector.activity(DEFAULT_QUEUE);
    assert.ok(since <= now);
    assert.deepEqual(names, [
      { name: 'busy', succeeded: 5, retried: 1, failed: 0, durationMs: 8, medianMs: 4, p95Ms: 4 },
      { name: 'job', succeeded: 2, retried: 2, failed: 0, durationMs: 16, medianMs: 4, p95Ms: 4 },
    ]);
    assertFields((await rig.status()).workers[0], load);
  },

  async 'prefetched commands count as ready'(rig) {
    await rig.write(...'abcde');
    const worker = await rig.claimer();
    await worker.claim(1, { ahead: 3 });
    await rig.assertCounts({ ready: 4, running: 1 });
    await worker.exchange({ settlements: [done('a')], unstarted: ['c', 'd'], prefetched: 2 });
    await rig.assertCounts({ ready: 3, running: 1 });
  },

  async "a tenant's prefetched commands count as ready"(rig) {
    await rig.write(...[...'abcde'].map((id) => ({ id, tenant: 'acme' })));
    const worker = await rig.claimer();
    await worker.claim(1, { ahead: 3 });
    const { mostWaiting } = await rig.inspector.tenants(DEFAULT_QUEUE);
    assertFields(mostWaiting[0], { tenant: 'acme', ready: 4, running: 1 });
  },

  async 'a prefetched command that was removed counts for no tenant, not even one that uses its id again'(rig) {
    await rig.write(...[...'abc'].map((id) => ({ id, tenant: 'acme' })));
    const worker = await rig.claimer();
    await worker.claim(1, { ahead: 2 });
    await rig.apply('delete', 'b');
    await rig.write({ id: 'b', tenant: 'zeta' });
    assertFields(await rig.inspector.tenant(DEFAULT_QUEUE, 'zeta'), { ready: 0, running: 0 });
    assertFields(await rig.inspector.tenant(DEFAULT_QUEUE, 'acme'), { ready: 1 });
    await worker.exchange({ settlements: [done('b')], unstarted: ['c'], prefetched: 1 });
    assertFields(await rig.inspector.tenant(DEFAULT_QUEUE, 'zeta'), { ready: 1, running: 0 });
    assertFields(await rig.inspector.tenant(DEFAULT_QUEUE, 'acme'), { ready: 1, running: 1 });
  },

  async 'the oldest ready command has waited since it was unblocked'(rig) {
    await rig.write({ id: 'a', orderingKey: 'k' }, { id: 'b', orderingKey: 'k' });
    const worker = await rig.claimer();
    await worker.claim();
    await rig.pass(5);
    const freed = await worker.exchange({ settlements: [done('a')] });
    const { now, oldestReadyMs } = await rig.status();
    assert.equal(oldestReadyMs, now - freed.now);
  },

  async 'selects one state in the order of its list, and the blocked first of all the pending'(rig) {
    await rig.write({ id: 'head', orderingKey: 'k' }, { id: 'late', delayMs: 2 * HOUR }, { id: 'soon', delayMs: HOUR });
    await rig.write({ id: 'second', orderingKey: 'k' }, { id: 'third', orderingKey: 'k' });
    assert.deepEqual(await rig.select('delayed'), ['soon', 'late']);
    assert.deepEqual(await rig.list('delayed', { limit: 1 }), ['soon', 'late']);
    const pending = await rig.select('pending');
    assert.deepEqual(
      [pending.slice(0, 2).sort(), pending.slice(2).sort()],
      [
        ['second', 'third'],
        ['head', 'late', 'soon'],
      ],
    );
  },

  async 'a command that stays ready is on exactly one page, while others come and go'(rig) {
    await rig.write(...range(30).map(String));
    const worker = await rig.claimer();
    const listed: string[] = [];
    let cursor: string | undefined;
    do {
      const page = await rig.inspector.list({ queue: DEFAULT_QUEUE, state: 'ready', limit: 5, cursor });
      listed.push(...idsOf(page.commands));
      await worker.claim(2);
      cursor = page.cursor;
    } while (cursor !== undefined);
    const stayed = await rig.list('ready');
    assert.deepEqual(
      listed.filter((id) => stayed.includes(id)),
      stayed,
    );
  },

  async 'a command that waits for the id of a removed one is listed once'(rig) {
    await rig.write({ id: 'a', orderingKey: 'k' }, { id: 'b', orderingKey: 'k' });
    await (await rig.claimer()).claim();
    await rig.apply('delete', 'a');
    await rig.write({ id: 'a', orderingKey: 'other' });
    assert.deepEqual((await rig.list('blocked', { limit: 1 })).sort(), ['a', 'b']);
  },

  async 'find can leave out the content, and decodes with what it is given'(rig) {
    await rig.write({ id: 'a', metadata: '{"a":1}', original: 'AP8=' });
    const worker = await rig.claimer();
    await worker.claim();
    await worker.settle({ kind: 'report', id: 'a', progress: '5' });
    const found = await rig.inspector.find(DEFAULT_QUEUE, 'a', { content: false, decode: (text) => `<${text}>` });
    assertFields(found, { name: 'job', payload: undefined, metadata: undefined, bytes: undefined, progress: '<5>' });
  },
};

// Uses the features beside the main load, as a caller and as an operator, and writes down what it was promised.
import { setTimeout as sleep } from 'node:timers/promises';
import { createCommandBus, defineSchedule, type KeelqError, type OperatorAction } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';
import { seededRandom } from '@keelq/testkit';
import { type Plan, TICK_MS } from './evidence.js';
import { Branch, Doomed, Export, Fragile, Quote, Reindex, Tick } from './features.js';
import { now, openJournal } from './journal.js';
import type { ProducerOrder } from './producer.js';

const HOUR_MS = 3_600_000;
/** Long enough for a command whose workers die under it several times in a row. */
const PATIENCE_MS = 180_000;
const STORAGE_FAILURES = ['KEELQ_DISPATCH_FAILED', 'KEELQ_UNAVAILABLE'];

const { url, journal, durationMs, seed } = JSON.parse(process.argv[2] as string) as ProducerOrder;
const note = openJournal<Plan>(journal);
const random = seededRandom(seed);
const repository = createRedisRepository({ url });
const { inspector } = repository;
const bus = createCommandBus({ repository });
const range = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

/** Repeats a call until storage answers. Any other error ends this process, and so fails the run. */
async function insist<Result>(call: () => Promise<Result>): Promise<Result> {
  for (;;) {
    try {
      return await call();
    } catch (error) {
      if (!STORAGE_FAILURES.includes((error as KeelqError).code)) throw error;
      await sleep(200);
    }
  }
}

/** Starts an act at each interval for as long as the run lasts, and waits for them all. */
async function every(ms: number, act: (round: number) => Promise<unknown>): Promise<void> {
  const acts: Promise<unknown>[] = [];
  for (const endsAt = now() + durationMs; now() < endsAt; await sleep(ms)) acts.push(act(acts.length));
  await Promise.all(acts);
}

async function askForResult(round: number): Promise<void> {
  const tag = `result ${round}`;
  const wait = { timeoutMs: PATIENCE_MS };
  const later = async (): Promise<string> => {
    await insist(() => bus.dispatch(Export(tag), { id: tag, dedupeMs: PATIENCE_MS }));
    await sleep(100 * random());
    return insist(() => bus.result(Export, tag, wait));
  };
  const answer = await (round % 2 ? later() : bus.request(Quote(tag), wait)).catch(({ code }: KeelqError) => code);
  note({ kind: 'result', tag, answer });
}

async function debounceBurst(round: number): Promise<void> {
  const key = `key ${round}`;
  const sent: { tag: string; replacedEarlier: boolean }[] = [];
  // A burst ends on a dispatch that resolved, which is then the one that must run.
  for (let stored = false; sent.length < 6 || !stored; await sleep(250 * random())) {
    const tag = `debounce ${round} ${sent.length}`;
    const { receipt } = await bus.tryDispatch(Reindex(tag), { debounce: { key, waitMs: 150 } });
    sent.push({ tag, replacedEarlier: stored && receipt?.debounced === true });
    stored = receipt !== undefined;
  }
  note({ kind: 'burst', sent });
}

async function applyToAll(action: OperatorAction, from: 'pending' | 'failed', filter: object): Promise<void> {
  for await (const ids of inspector.select('default', from, filter)) await inspector.apply(action, 'default', ids);
}

/** Removing the head of the line first would let the others run. */
async function removeInBulk(round: number): Promise<void> {
  const tenant = `doomed ${round}`;
  const list = range(600).map((n) => ({
    command: Doomed(`${tenant} ${n}`),
    options: { id: `${tenant} ${n}`, tenant, orderingKey: 'line', delayMs: n === 0 ? HOUR_MS : 0 },
  }));
  await insist(() => bus.dispatchMany(list.slice(0, 1)));
  await insist(() => bus.dispatchMany(list.slice(1)));
  await insist(() => applyToAll(round % 2 ? 'cancel' : 'delete', 'pending', { tenant }));
  note({ kind: 'removed', count: list.length });
}

async function retryInBulk(round: number): Promise<void> {
  const tenant = `fragile ${round}`;
  const tags = range(50).map((n) => `${tenant} ${n}`);
  const healsAt = now() + 1000;
  const list = tags.map((tag) => ({ command: Fragile({ tag, healsAt }), options: { id: tag, dedupeMs: PATIENCE_MS } }));
  await insist(() => bus.dispatchMany(list, { tenant }));
  await insist(() => inspector.setPaused('default', true));
  await insist(() => inspector.setPaused('default', false));
  const anyLeft = async (): Promise<boolean> =>
    (await Promise.all(tags.map((tag) => inspector.find('default', tag, { content: false })))).some(Boolean);
  do {
    await sleep(1500);
    await insist(() => applyToAll('retry', 'failed', { tenant }));
  } while (now() < healsAt + PATIENCE_MS && (await insist(anyLeft)));
  note({ kind: 'retried', tags });
}

async function growTree(round: number): Promise<void> {
  const path = `tree${round}`;
  const widths = round % 25 === 3 ? [700] : [3, 1 + Math.floor(4 * random())];
  const stuck = round % 10 === 5;
  await insist(() => bus.dispatch(Branch({ path, widths, stuck }), { id: path, dedupeMs: PATIENCE_MS }));
  await sleep(1000 * random());
  let hellos = 0;
  if (stuck) {
    await insist(() => bus.cancel(Branch, path));
  } else {
    // A call that failed may have stored its notification, so each call may give one, and no more.
    await insist(() => {
      hellos += 1;
      return bus.notify(Branch, path, 'note', 'hello');
    });
    await insist(() => bus.notify(Branch, path, 'note', 'bye'));
  }
  const size = widths.reduceRight((below, width) => 1 + width * below, 1);
  note({ kind: 'tree', path, size, hellos, cancelled: stuck });
}

async function tick(): Promise<void> {
  await insist(() => bus.schedules.upsert(defineSchedule('pulse', Tick(), { everyMs: TICK_MS, overlap: 'allow' })));
  const from = Date.now();
  await sleep(durationMs);
  note({ kind: 'schedule', from, to: Date.now() });
  await insist(() => bus.schedules.remove('pulse'));
}

console.log('started');
await Promise.all([
  every(100, askForResult),
  every(500, debounceBurst),
  every(8000, removeInBulk),
  every(5000, retryInBulk),
  every(300, growTree),
  tick(),
]);
await repository.close();

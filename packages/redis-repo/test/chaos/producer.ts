import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, createCommandBus, type DispatchError, type DispatchOptions } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';
import { seededRandom } from '@keelq/testkit';
import { type Dispatch, MAX_ATTEMPTS } from './evidence.js';
import { now, openJournal } from './journal.js';
import { Batched, CallApi, Crunch, Invoice, Task, type TaskPayload } from './task.js';

export interface ProducerOrder {
  readonly url: string;
  readonly journal: string;
  /** How many dispatches must resolve. */
  readonly count: number;
  readonly durationMs: number;
  readonly seed: number;
}

const TICK_MS = 20;
const MAX_PER_TICK = 200;
const MAX_WAITING = 5000;
const PAUSE_AFTER_FAILURE_MS = 200;

const { url, journal, count, durationMs, seed } = JSON.parse(process.argv[2] as string) as ProducerOrder;
const name = basename(journal);
const note = openJournal<Dispatch>(journal);
const random = seededRandom(seed);
const below = (limit: number): number => Math.floor(random() * limit);
const repository = createRedisRepository({ url });
const bus = createCommandBus({ repository });
const tally = { called: 0, waiting: 0, stored: 0, failedAt: 0 };

function sometimes<Value>(share: number, value: Value): Value | undefined {
  return random() < share ? value : undefined;
}

function plan(tag: string): { command: Command<TaskPayload>; options: DispatchOptions } {
  const payload = {
    tag,
    failures: sometimes(0.02, 1 + below(MAX_ATTEMPTS)) ?? 0,
    sleepMs: sometimes(0.1, 1 + below(100)) ?? 0,
  };
  // Runs of bare commands, which have a script of their own, alternate with runs that use every option.
  if (Math.floor(tally.called / 1000) % 2 === 1) return { command: Task(payload), options: {} };
  const options = {
    id: sometimes(0.2, tag),
    delayMs: sometimes(0.2, 1 + below(1000)),
    priority: sometimes(0.2, below(5) - 2),
    orderingKey: sometimes(0.2, `${name} ${below(100)}`),
    tenant: sometimes(0.2, `tenant ${below(5)}`),
  };
  // Commands that hold a slot for long come at a fixed rate, whatever the load. The first two outlast a lease.
  if (random() < perSecond(0.1)) return { command: Task({ tag, failures: 0, sleepMs: 12_000 }), options: {} };
  if (random() < perSecond(0.01)) return { command: Crunch({ tag, failures: 0, sleepMs: 11_000 }), options: {} };
  if (random() < perSecond(0.2)) return { command: Crunch({ ...payload, sleepMs: 600 }), options };
  if (random() < perSecond(20))
    return { command: CallApi({ ...payload, sleepMs: 50 }), options: { ...options, tenant: `tenant ${below(3)}` } };
  const definition = sometimes(0.1, Batched) ?? sometimes(0.1, Invoice) ?? Task;
  return { command: sometimes(0.02, Crunch({ ...payload, sleepMs: 1 })) ?? definition(payload), options };
}

/** The share of the commands with options that makes about so many a second. */
function perSecond(rate: number): number {
  return Math.min(0.2, (2 * rate * durationMs) / 1000 / count);
}

async function dispatch(): Promise<void> {
  const position = tally.called++;
  const { command, options } = plan(`${name}/${position}`);
  const calledAt = now();
  tally.waiting += 1;
  const { receipt, error } = await bus.tryDispatch(command, options);
  tally.waiting -= 1;
  if (receipt) tally.stored += 1;
  else tally.failedAt = now();
  const { id, outcome } = receipt
    ? { id: receipt.id, outcome: receipt.duplicate ? ('duplicate' as const) : ('stored' as const) }
    : (error as DispatchError);
  const [{ tag, failures }, { delayMs, tenant }] = [command.payload, options];
  const orderingKey = options.orderingKey && `${command.queue} ${tenant} ${options.orderingKey}`;
  const limitedTenant = command.name === CallApi.name ? tenant : undefined;
  note({ tag, position, failures, delayMs, orderingKey, limitedTenant, id, outcome, calledAt, answeredAt: now() });
}

console.log('started');
const startedAt = now();
while (tally.stored < count) {
  const due = Math.ceil(count * Math.min(1, (now() - startedAt) / durationMs)) - tally.stored - tally.waiting;
  const room = now() - tally.failedAt < PAUSE_AFTER_FAILURE_MS ? 0 : MAX_WAITING - tally.waiting;
  for (let left = Math.min(due, room, MAX_PER_TICK); left > 0; left--) void dispatch();
  await sleep(TICK_MS);
}
await repository.close();

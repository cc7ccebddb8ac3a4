import { setTimeout as sleep } from 'node:timers/promises';
import { createCommandBus, defineCommand, handle, runPending, startWorker } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';
import { startProxy, startRedis, until } from '@keelq/testkit';
import { describe, expect, test } from 'vitest';
import { leftovers } from './model/leftovers.js';
import { connectThreadless } from './threadless.js';

const Note = defineCommand('note');
const Mail = defineCommand('mail', { queue: 'mail' });

/** A server of the test's own. What is opened on it is closed when the test ends, newest first. */
async function startRig({ onTestFinished }) {
  const closers = [];
  onTestFinished(async () => {
    for (const close of closers.reverse()) await close();
  });
  const closing = (resource) => {
    closers.push(() => resource.close());
    return resource;
  };
  const server = closing(await startRedis());
  return {
    server,
    closing,
    async connect(endpoint = server) {
      const client = await connectThreadless(endpoint);
      closers.push(() => client.destroy());
      return closing(createRedisRepository({ client }));
    },
    calls: async () => Number(/total_commands_processed:(\d+)/.exec(await server.call('INFO', 'stats'))[1]),
    clients: async (kind) => Number(new RegExp(`${kind}_clients:(\\d+)`).exec(await server.call('INFO', 'clients'))[1]),
  };
}

/** Passes each exchange of the repository's workers through `edit` on its way to the server. */
function editExchanges({ work }, edit) {
  const open = work.open;
  work.open = async (options) => {
    const session = await open(options);
    const exchange = session.exchange.bind(session);
    session.exchange = (request) => exchange(edit(request));
    return session;
  };
}

/** A handler that runs until it is aborted, and a wait for its context. */
function holder(definition) {
  const contexts = [];
  const handler = handle(definition, (_, context) => {
    contexts.push(context);
    return new Promise((resolve) => context.signal.addEventListener('abort', resolve));
  });
  return { handler, started: () => until(() => contexts[0]) };
}

describe.concurrent('runPending', () => {
  test('recovers the command of a vanished worker, although each call is over in a moment', async (context) => {
    const rig = await startRig(context);
    const proxy = rig.closing(await startProxy(rig.server));
    const { handler, started } = holder(Note);
    const doomed = createCommandBus({ repository: await rig.connect(proxy), handlers: [handler] });
    const { id } = await doomed.dispatch(Note(1));
    await startWorker(doomed, { leaseMs: 500 });
    await started();
    proxy.refuse();

    const bus = createCommandBus({ repository: await rig.connect(), handlers: [handle(Note, () => {})] });
    const outcome = await until(async () => {
      // So long without a renewal looks like an outage, after which every lease gets time to reconnect.
      await sleep(500);
      return (await runPending(bus, { leaseMs: 500 }))[0];
    });
    expect(outcome).toMatchObject({ type: 'succeeded', id, attempt: 1 });
  });

  test('gives up, and reports one outage, when renewals work and exchanges do not', async (context) => {
    const rig = await startRig(context);
    await rig.server.call('SET', 'command:ready', 'not a list');
    const events = [];
    const onEvent = ({ type }) => void events.push(type);
    const bus = createCommandBus({ repository: await rig.connect(), handlers: [handle(Note, () => {})], onEvent });
    await context.expect(runPending(bus, { leaseMs: 5000 })).rejects.toMatchObject({ code: 'KEELQ_STORAGE_REFUSED' });
    expect(events).toEqual(['storage-down']);
  });
});

describe.concurrent('a worker', () => {
  test('goes on with its other queues while one keeps failing', async (context) => {
    const rig = await startRig(context);
    await rig.server.call('SET', 'command:{mail}:ready', 'not a list');
    const ran = [];
    const handlers = [handle(Mail, () => {}), handle(Note, (payload) => void ran.push(payload))];
    const bus = createCommandBus({ repository: await rig.connect(), handlers });
    // The failing queue comes first, so its claim asks for the only slot.
    const worker = await startWorker(bus, { concurrency: 1, queues: ['mail', 'default'] });
    await until(() => worker.health().status === 'down');
    await bus.dispatchMany([Note(1), Note(2), Note(3)]);
    await until(() => ran.length === 3);
    expect(ran).toEqual([1, 2, 3]);
    expect(worker.health().status).toBe('down');
  });

  test('stops and hands its commands back when its repository is closed', async (context) => {
    const rig = await startRig(context);
    const repository = rig.closing(createRedisRepository({ url: rig.server.url }));
    const { handler, started } = holder(Note);
    const bus = createCommandBus({ repository, handlers: [handler] });
    const { id } = await bus.dispatch(Note(1));
    const worker = await startWorker(bus);
    await started();
    await repository.close();
    expect(worker.health()).toEqual({ status: 'stopped', running: 0 });

    const next = createCommandBus({ repository: await rig.connect(), handlers: [handle(Note, () => {})] });
    await until(async () => (await rig.server.call('ZCARD', 'command:leases')) === 0);
    expect(await runPending(next)).toMatchObject([{ type: 'succeeded', id, attempt: 1 }]);
  });

  test('with no free slot wakes an idle one when a command falls due', async (context) => {
    const rig = await startRig(context);
    const ran = [];
    const { handler, started } = holder(Mail);
    const handlers = [handler, handle(Note, (payload) => void ran.push(payload))];
    const producer = await rig.connect();
    const bus = createCommandBus({ repository: producer });
    async function join() {
      const repository = await rig.connect();
      await startWorker(createCommandBus({ repository, handlers }), { concurrency: 1 });
    }

    // The worker that is about to be full is alone when it learns of the due time, so it is the one that keeps it.
    await join();
    const { id } = await bus.dispatch(Note(1), { delayMs: 1500 });
    await bus.dispatch(Mail(1));
    await started();
    await join();
    const { dueAt = 0 } = (await producer.inspector.find('default', id)) ?? {};
    await until(() => ran.length > 0);
    // An idle worker's routine check would find the command too, but only after several seconds.
    expect(dueAt === 0 || Date.now() - dueAt < 2000).toBe(true);
    expect(ran).toEqual([1]);
  });

  test('keeps only the latest progress of a command through an outage', async (context) => {
    const rig = await startRig(context);
    const proxy = rig.closing(await startProxy(rig.server));
    const repository = await rig.connect(proxy);
    const sent = new Set();
    editExchanges(repository, (request) => {
      for (const { progress } of request.settlements) if (progress !== undefined) sent.add(progress);
      return request;
    });
    const { handler, started } = holder(Note);
    const bus = createCommandBus({ repository, handlers: [handler] });
    await bus.dispatch(Note(1));
    await startWorker(bus);
    const { id, progress } = await started();

    proxy.refuse();
    for (let step = 1; step <= 10; step++) {
      progress(step);
      // Progress is sent every 100 ms, so each step gets a turn of its own.
      await sleep(120);
    }
    await proxy.heal();
    const { inspector } = await rig.connect();
    await until(async () => (await inspector.find('default', id)).progress === 10);
    // The one that the outage held up, and the latest.
    expect(sent.size).toBeLessThanOrEqual(2);
  });
});

test('close lets a list finish whose first replies have all arrived, and whose end has yet to be sent', async (context) => {
  const rig = await startRig(context);
  const repository = await rig.connect();
  const bus = createCommandBus({ repository });
  await bus.dispatch(Note());
  const { writer } = repository;
  const write = writer.write.bind(writer);
  const writes = [];
  writer.write = (queue, commands) => writes[writes.push(write(queue, commands)) - 1];

  rig.server.freeze();
  const storing = bus.dispatchMany(Array.from({ length: 4200 }, (_, n) => Note(n)));
  await until(() => writes.length === 8);
  await sleep(0);
  rig.server.thaw();
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
  await Promise.all([storing, writes[0].then(() => repository.close())]);
  expect(await rig.server.call('HLEN', 'command:pending')).toBe(4201);
});

describe.concurrent('request', () => {
  test('does not poll while it waits, and outlasts a full server', async (context) => {
    const rig = await startRig(context);
    const repository = await rig.connect();
    const bus = createCommandBus({ repository, handlers: [handle(Note, () => 'answer')] });
    const answer = bus.request(Note(1), { timeoutMs: 60_000 });
    await until(() => rig.server.call('HLEN', 'command:pending'));
    // Redis 8.8 refuses a new subscription while it is full, and a caller without one has to poll.
    await until(async () => (await rig.server.call('PUBSUB', 'CHANNELS')).length > 0);
    await rig.server.call('CONFIG', 'SET', 'maxmemory', '1');

    const callsInASecond = async () => {
      const before = await rig.calls();
      await sleep(1000);
      return (await rig.calls()) - before;
    };
    // A script counts with each of its calls, so this allows for one look and no more. The first second may still
    // hold the look that follows the subscribing, but a caller that polled would have no quiet second at all.
    await context.expect.poll(callsInASecond, { timeout: 20_000 }).toBeLessThan(15);

    await rig.server.call('CONFIG', 'SET', 'maxmemory', '0');
    await runPending(bus);
    expect(await answer).toBe('answer');
  });

  test('leaves at most one more connection open, however many buses have called it', async (context) => {
    const rig = await startRig(context);
    const repository = await rig.connect();
    await startWorker(createCommandBus({ repository, handlers: [handle(Note, (payload) => payload)] }));
    const before = await rig.clients('connected');
    for (let number = 0; number < 10; number++) {
      expect(await createCommandBus({ repository }).request(Note(number))).toBe(number);
    }
    await until(async () => (await rig.clients('connected')) <= before + 1);
  });
});

test('a drained queue leaves only bookkeeping, with far fewer entries than commands have passed', async (context) => {
  const rig = await startRig(context);
  const Child = defineCommand('child', { queue: 'mail' });
  const Parent = defineCommand('parent');
  const Flaky = defineCommand('flaky', { maxAttempts: 2, backoff: 1, keepFailed: false });
  const handlers = [
    handle(Note, (_, { log, progress }) => [log('line'), progress(0.5)].length),
    handle(Child, (payload) => payload),
    handle(Flaky, () => Promise.reject(new Error('Never'))),
    handle(Parent, async (payload, { step }) => {
      await step.run('first', () => payload);
      await step.sleep('pause', 1);
      await step.callMany('children', [Child(1), Child(2)]);
    }),
  ];
  const repository = await rig.connect();
  const bus = createCommandBus({ repository, handlers, onEvent() {} });
  const isDrained = async (queue) =>
    Object.values((await repository.inspector.status(queue)).counts).every((n) => n === 0);

  async function passThrough(count) {
    const worker = await startWorker(bus, { concurrency: 50, limits: { default: { perTenant: { concurrency: 2 } } } });
    const dispatches = Array.from({ length: count }, (_, n) => [
      bus.dispatch(Note(n), { tenant: `tenant-${n}`, priority: n % 5, orderingKey: `key-${n % 7}`, delayMs: n % 3 }),
      bus.dispatch(Note('x'.repeat(n % 50 === 0 ? 100_000 : 1)), { id: `id-${count}-${n}` }),
      bus.dispatch(Note(n), { debounce: { key: `doc-${n >> 1}`, waitMs: 5 } }),
      bus.dispatch(Flaky(n)),
      bus.dispatch(Parent(n)),
      bus.request(Note(n), { timeoutMs: 60_000 }),
    ]);
    await Promise.all(dispatches.flat());
    await until(async () => (await isDrained('default')) && isDrained('mail'));
    await worker.stop();
    // A caller says a moment later that it has its ending, which is kept until then.
    await until(async () => (await entriesOnServer()) < 100);
    expect(await leftovers(rig.server, 'command')).toEqual({});
  }

  async function entriesOnServer() {
    let entries = 0;
    for (const key of await rig.server.call('KEYS', '*')) {
      const size = { hash: 'HLEN', zset: 'ZCARD', list: 'LLEN', set: 'SCARD' }[await rig.server.call('TYPE', key)];
      entries += size ? await rig.server.call(size, key) : 1;
    }
    return entries;
  }

  await passThrough(200);
});

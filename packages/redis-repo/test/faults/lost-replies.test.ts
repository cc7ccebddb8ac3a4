import { createCommandBus, defineCommand, handle, PermanentError } from '@keelq/core';
import { until } from '@keelq/testkit';
import { describe, expect } from 'vitest';
import { drained, EXCHANGE, Hold, idsOf, Note, PATIENT, test, times } from './scene.js';

describe.concurrent('a lost reply', () => {
  test.for([
    ['a generated id', {}],
    ['a given id', { id: 'given' }],
    ['an ordering key and a priority', { orderingKey: 'key', priority: 1 }],
  ])(
    'to a dispatch with %s, which a worker finishes before the retry, gives one run',
    async ([, options], { scene }) => {
      const redis = await scene.redis();
      const proxy = await scene.proxy(redis);
      const { runs, ran } = await scene.bystander(redis);
      const bus = scene.producer(proxy);

      const cut = proxy.cutReply('first-payload', { beforeCut: () => drained(redis) });
      const receipt = await bus.dispatch(Note('first-payload'), options);
      await cut;
      const last = await bus.dispatch(Note());
      await ran(last.id);
      await drained(redis);

      expect(receipt).toMatchObject({ duplicate: false, route: 'queue' });
      expect(idsOf(runs)).toEqual(idsOf([receipt, last]));
    },
  );

  test('does not let a first copy that arrives late bring a finished command back', async ({ scene }) => {
    const redis = await scene.redis();
    // Otherwise the client closes the old connection, and the copy never arrives.
    await redis.call('ACL', 'SETUSER', 'default', '-client');
    const proxy = await scene.proxy(redis);
    const { runs } = await scene.bystander(redis);
    const repository = scene.repository(proxy);
    const bus = createCommandBus({ repository });

    const holding = proxy.holdRequest('first-payload');
    const receipts = [await bus.dispatch(Note('first-payload')), await bus.dispatch(Note())];
    await repository.close();
    await drained(redis);
    await (await holding).release();

    expect(await redis.call('EXISTS', 'command:pending')).toBe(0);
    expect(idsOf(runs)).toEqual(idsOf(receipts));
  });

  test('to a claim and to its settlement gives one run, with no wait for a lease', async ({ scene }) => {
    const redis = await scene.redis();
    const proxy = await scene.proxy(redis);
    const { id } = await scene.producer(redis).dispatch(Hold());

    let ownerAtCut: unknown;
    const beforeCut = async () => {
      ownerAtCut = await redis.call('HGET', 'command:running', id);
    };
    const claimCut = proxy.cutReply(EXCHANGE, { beforeCut });
    const { runs, ran, letGo, eventsOf } = await scene.worker(proxy);
    await Promise.all([claimCut, ran(id)]);
    expect(await redis.call('HGET', 'command:running', id)).toBe(ownerAtCut);

    const settleCut = proxy.cutReply(id);
    letGo();
    await settleCut;
    await until(() => eventsOf('succeeded').length > 0, PATIENT);
    expect(idsOf(runs)).toEqual([id]);
    expect([...eventsOf('discarded'), ...eventsOf('lease-lost')]).toEqual([]);
    expect(await redis.call('EXISTS', 'command:pending', 'command:failed')).toBe(0);
  });

  test('to every tenth call of producer and worker repeats no run and no attempt', async ({ scene }) => {
    const Flaky = defineCommand('flaky', { backoff: 0 });
    const flaky = handle(Flaky, (_, { attempt }) => {
      if (attempt === 1) throw new Error('Not yet');
    });
    const redis = await scene.redis();
    const [producerSide, workerSide] = [await scene.proxy(redis), await scene.proxy(redis)];
    const { runs } = await scene.worker(workerSide, { handlers: [flaky] });
    const bus = scene.producer(producerSide);
    producerSide.cutEvery(10, 'command:pending');
    workerSide.cutEvery(10, EXCHANGE);

    const receipts = [];
    for (const command of times(200, Flaky)) receipts.push(await bus.dispatch(command));
    await drained(redis);

    expect(producerSide.cuts).toBeGreaterThanOrEqual(20);
    expect(workerSide.cuts).toBeGreaterThanOrEqual(4);
    const expected = receipts.flatMap(({ id }) => [`${id} 1`, `${id} 2`]);
    expect(runs.map(({ id, attempt }) => `${id} ${attempt}`).sort()).toEqual(expected.sort());
  });

  test("to an operator's retry does not retry a command that has failed again meanwhile", async ({ scene }) => {
    const Doomed = defineCommand('doomed');
    const redis = await scene.redis();
    const proxy = await scene.proxy(redis);
    const doomed = handle(Doomed, () => Promise.reject(new PermanentError()));
    const { runs, eventsOf } = await scene.bystander(redis, { handlers: [doomed] });
    const failed = (count) => until(() => eventsOf('failed').length === count, PATIENT);
    const { id } = await scene.producer(redis).dispatch(Doomed());
    await failed(1);

    const cut = proxy.cutReply(id, { beforeCut: () => failed(2) });
    expect(await scene.repository(proxy).inspector.apply('retry', 'default', [id])).toBe(1);
    await cut;
    expect(await redis.call('EXISTS', 'command:pending')).toBe(0);
    expect(runs).toHaveLength(2);
  });
});

import {
  type CommandRepository,
  createCommandBus,
  createMemoryRepository,
  defineCommand,
  defineSchedule,
  handle,
  handleBatch,
  startWorker,
} from '@keelq/core';
import { tracing } from '@keelq/core/opentelemetry';
import { createTestBus, testCommandRepository, testQueueRepository } from '@keelq/core/testing';
import { expectTypeOf, test } from 'vitest';
import { z } from 'zod';

const SendEmail = defineCommand('send-email', { schema: z.object({ to: z.string(), copies: z.number().default(1) }) });
const Parse = defineCommand('parse', { schema: z.string().transform(Number) }).returning<Date>();
const Resize = defineCommand<{ width: number }>('resize', { queue: 'images' });
const Tick = defineCommand('tick');
const bus = createCommandBus({ repository: createMemoryRepository(), middleware: [tracing()] });

// Producers pass the schema's input.
await bus.dispatchMany([
  SendEmail({ to: 'a' }),
  Parse('1'),
  Tick(),
  { command: Resize({ width: 1 }), options: { id: 'a' } },
]);
// @ts-expect-error a wrong field type
SendEmail({ to: 1 });
// @ts-expect-error a missing field
SendEmail({});
// @ts-expect-error an unknown field
SendEmail({ to: 'a', cc: 'b' });
// @ts-expect-error the output in place of the input
Parse(1);
// @ts-expect-error a wrong payload without a schema
Resize({ width: '1' });
// @ts-expect-error no payload
Resize();
// @ts-expect-error a definition is not a command
await bus.dispatch(SendEmail);
// @ts-expect-error a misspelt option
await bus.dispatch(Tick(), { delay: 1 });
// @ts-expect-error one id for a whole list
await bus.dispatchMany([Tick()], { id: 'a' });
// @ts-expect-error not a schema
defineCommand('bad', { schema: { to: 'string' } });

// Handlers get the schema's output, and return the declared result.
handle(SendEmail, (payload, { signal }) => {
  expectTypeOf(payload).toEqualTypeOf<{ to: string; copies: number }>();
  expectTypeOf(signal).toEqualTypeOf<AbortSignal>();
});
handle(Parse, async (number) => new Date(number * 1000));
// @ts-expect-error a wrong result
handle(Parse, async (number) => number);
// @ts-expect-error a handler for another payload
handle(Resize, (payload: { to: string }) => payload);
handleBatch(Parse, { maxSize: 2 }, (items) => {
  expectTypeOf(items[0]?.payload).toEqualTypeOf<number | undefined>();
  // @ts-expect-error a wrong result
  items[0]?.succeed('text');
});

expectTypeOf(await bus.request(Parse('1'))).toEqualTypeOf<Date>();
expectTypeOf(await bus.execute(Parse('1'))).toEqualTypeOf<Date>();
expectTypeOf(await bus.request(Tick())).toBeUnknown();
expectTypeOf(await bus.result(Parse, 'a')).toEqualTypeOf<Date>();
expectTypeOf((await bus.status(Parse, 'a'))?.result).toEqualTypeOf<Date | undefined>();
for await (const { result } of bus.watch(Parse, 'a')) expectTypeOf(result).toEqualTypeOf<Date | undefined>();
expectTypeOf(await bus.cancel(SendEmail, 'a', { queue: 'bulk' })).toBeBoolean();
for await (const event of bus.events()) if (event.type === 'missed') expectTypeOf(event.count).toBeNumber();
// @ts-expect-error a command is not a definition
await bus.status(Tick(), 'a');
const tried = await bus.tryDispatch(Tick());
if (tried.ok) expectTypeOf(tried.receipt.id).toBeString();

createCommandBus({
  repository: createMemoryRepository(),
  onEvent(event) {
    if (event.type === 'retrying') expectTypeOf(event.delayMs).toBeNumber();
    // @ts-expect-error only some events have an error
    if (event.type === 'succeeded') event.error;
  },
});

// @ts-expect-error two timings
defineSchedule('both', Tick(), { cron: '* * * * *', everyMs: 1000 });
// @ts-expect-error a rate needs its span
await startWorker(bus, { limits: { default: { rate: { max: 1 } } } });

const worker = await startWorker(bus, {
  queues: { images: { concurrency: 2 } },
  limits: { images: { perTenant: { concurrency: 2, rate: { max: 10, perMs: 1000 } } } },
  prefetch: false,
});
worker.setConcurrency(20, 'images');
// @ts-expect-error prefetching is automatic or off
await startWorker(bus, { prefetch: true });

// A command's later life is typed by its definition.
expectTypeOf(await bus.result(Parse, 'id')).toEqualTypeOf<Date>();
expectTypeOf((await bus.status(Parse, 'id'))?.result).toEqualTypeOf<Date | undefined>();
for await (const status of bus.watch(Parse, 'id')) expectTypeOf(status.result).toEqualTypeOf<Date | undefined>();
// @ts-expect-error a name in place of a definition
await bus.cancel('parse', 'id');
// @ts-expect-error debouncing needs a wait
await bus.dispatch(Tick(), { debounce: { key: 'a' } });
handle(Resize, async (_, { step }) => {
  expectTypeOf(await step.run('count', async () => 1)).toBeNumber();
  expectTypeOf(await step.call('one', Parse('1'))).toEqualTypeOf<Date>();
  expectTypeOf(
    await step.callMany(
      'all',
      ['1'].map((text) => Parse(text)),
    ),
  ).toEqualTypeOf<Date[]>();
});

const testBus = createTestBus();
await startWorker(testBus);
expectTypeOf(testBus.dispatched(Parse)[0]?.payload).toEqualTypeOf<string | undefined>();
testBus.assertDispatched(SendEmail);
testBus.assertNotDispatched(Resize({ width: 1 }));
// @ts-expect-error a name is not checked by the compiler, so it is not accepted
testBus.assertDispatched('send-email');

declare const fiveMethods: CommandRepository;
testCommandRepository({ test, create: async () => fiveMethods });
// @ts-expect-error five methods are not a queue
testQueueRepository({ test, create: () => fiveMethods });

handle(Tick, async (_, { step }) => {
  expectTypeOf(await step.run('count', async () => 1)).toBeNumber();
  expectTypeOf(await step.call('one', Parse('1'))).toEqualTypeOf<Date>();
  expectTypeOf(await step.callMany('all', ['1'].map(Parse))).toEqualTypeOf<Date[]>();
  const entries = [{ command: Parse('1'), options: { priority: 1 } }];
  expectTypeOf(await step.callMany('each', entries, { settled: true })).toEqualTypeOf<PromiseSettledResult<Date>[]>();
  // @ts-expect-error the children cannot share an id
  await step.callMany('ids', entries, { id: 'one' });
});

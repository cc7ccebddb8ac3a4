import { defineCommand, handle, RetryLaterError, runPending, StorageError } from '@keelq/core';
import { tracing } from '@keelq/core/opentelemetry';
import { context, propagation, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { W3CTraceContextPropagator } from '@opentelemetry/core';
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { beforeEach, expect, test } from 'vitest';
import { aroundWrites, setUp } from './setup.js';

const exporter = new InMemorySpanExporter();
const provider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
trace.setGlobalTracerProvider(provider);
context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
propagation.setGlobalPropagator(new W3CTraceContextPropagator());
beforeEach(() => exporter.reset());

const Mail = defineCommand('send-mail', { queue: 'mail', backoff: 0 });
const inSpan = (name, run) =>
  trace.getTracer('test').startActiveSpan(name, (span) => Promise.resolve(run()).finally(() => span.end()));
const traced = (run, options) => setUp([handle(Mail, run)], { middleware: [tracing()], ...options });
const spans = (name) => exporter.getFinishedSpans().filter((span) => span.name === name);
const parentOf = (span) =>
  exporter.getFinishedSpans().find((other) => other.spanContext().spanId === span.parentSpanContext?.spanId)?.name;

test("the handler's span links to the dispatch span and continues its trace", async () => {
  const { bus } = traced(() => inSpan('query', () => {}));
  await inSpan('http', () => bus.dispatch(Mail({ secret: 1 }), { id: 'a' }));
  await inSpan('worker', () => runPending(bus));
  const [[send], [process], [query]] = ['send mail', 'process mail', 'query'].map(spans);
  expect([send, process, query].map(parentOf)).toEqual(['http', 'send mail', 'process mail']);
  expect([send.kind, process.kind]).toEqual([SpanKind.PRODUCER, SpanKind.CONSUMER]);
  expect(process.links).toMatchObject([{ context: { spanId: send.spanContext().spanId } }]);
  const attributes = (operation) => ({
    'messaging.system': 'keelq',
    'messaging.system.name': 'keelq',
    'messaging.operation.name': operation,
    'messaging.operation.type': operation,
    'messaging.destination.name': 'mail',
    'messaging.message.id': 'a',
    'messaging.keelq.command': 'send-mail',
  });
  expect(send.attributes).toEqual({
    ...attributes('send'),
    'messaging.keelq.route': 'queue',
    'messaging.keelq.duplicate': false,
  });
  expect(process.attributes).toEqual({ ...attributes('process'), 'messaging.keelq.attempt': 1 });
});

test('each attempt has a span, and only a failure is an error', async () => {
  const thrown = [new RetryLaterError(0), new TypeError('boom')];
  const { bus } = traced(() => thrown.length > 0 && Promise.reject(thrown.shift()));
  await bus.dispatch(Mail());
  await runPending(bus);
  const facts = ({ status, attributes, events, links }) => [
    status.code,
    attributes['error.type'],
    events.length,
    links.length,
  ];
  expect(spans('process mail').map(facts)).toEqual([
    [SpanStatusCode.UNSET, undefined, 0, 1],
    [SpanStatusCode.ERROR, 'TypeError', 1, 1],
    [SpanStatusCode.UNSET, undefined, 0, 1],
  ]);
});

test('a dispatch that fails is an error', async () => {
  const repository = aroundWrites(() => Promise.reject(new StorageError('KEELQ_UNAVAILABLE', 'down')));
  await expect(traced(() => {}, { repository }).bus.dispatch(Mail())).rejects.toThrow('down');
  expect(spans('send mail')[0].attributes['error.type']).toBe('KEELQ_DISPATCH_FAILED');
});

test("execute gives one internal span under the caller's, and keeps the result", async () => {
  expect(await inSpan('http', () => traced(() => 7).bus.execute(Mail()))).toBe(7);
  expect(spans('send mail')).toEqual([]);
  expect(spans('process mail').map((span) => [span.kind, parentOf(span)])).toEqual([[SpanKind.INTERNAL, 'http']]);
});

test.each([undefined, { traceContext: 'junk' }, { traceContext: { traceparent: 5 } }])(
  'a command with the metadata %j starts its own trace',
  async (metadata) => {
    const { bus, repository } = traced(() => {});
    await repository.store('a', { ...Mail(), metadata });
    expect(await inSpan('worker', () => runPending(bus))).toMatchObject([{ type: 'succeeded' }]);
    expect(spans('process mail').map((span) => [span.parentSpanContext, span.links])).toEqual([[undefined, []]]);
  },
);

test('takes a provider of its own', async () => {
  const own = new InMemorySpanExporter();
  const tracerProvider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(own)] });
  await setUp([], { middleware: [tracing({ tracerProvider })] }).bus.dispatch(Mail());
  expect([own.getFinishedSpans().length, exporter.getFinishedSpans().length]).toEqual([1, 0]);
});

test("a child continues its parent's trace, and a run that waits ends its span without an error", async () => {
  const Order = defineCommand('order');
  const handlers = [handle(Order, (_, { step }) => step.call('mail', Mail())), handle(Mail, () => {})];
  const { bus } = setUp(handlers, { middleware: [tracing()] });
  await bus.dispatch(Order());
  await runPending(bus);
  expect([...spans('send mail'), ...spans('process mail')].map(parentOf)).toEqual(['process default', 'send mail']);
  expect(
    spans('process default').map(({ status, attributes }) => [status.code, attributes['messaging.keelq.suspended']]),
  ).toEqual([
    [SpanStatusCode.UNSET, true],
    [SpanStatusCode.UNSET, undefined],
  ]);
});

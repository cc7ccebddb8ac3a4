import { createCommandBus, createMemoryRepository, defineCommand, handle, runPending } from '@keelq/core';
import { tracing } from '@keelq/core/opentelemetry';
import { context, propagation, trace } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { W3CTraceContextPropagator } from '@opentelemetry/core';
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base';

// An application that is already traced has done these four lines its own way.
const exporter = new InMemorySpanExporter();
trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }));
context.setGlobalContextManager(new AsyncLocalStorageContextManager());
propagation.setGlobalPropagator(new W3CTraceContextPropagator());

const Send = defineCommand('send-email', { queue: 'mail' });
const handlers = [handle(Send, () => {})];
const bus = createCommandBus({ repository: createMemoryRepository(), handlers, middleware: [tracing()] });
await bus.dispatch(Send());
await runPending(bus);

const [sent, processed] = exporter.getFinishedSpans();
console.log(`${sent?.name}, ${processed?.name}`); // => send mail, process mail
console.log(processed?.links[0]?.context.spanId === sent?.spanContext().spanId); // => true

import {
  type Attributes,
  type Context,
  context,
  propagation,
  ROOT_CONTEXT,
  type Span,
  SpanKind,
  type SpanOptions,
  SpanStatusCode,
  type TracerProvider,
  trace,
} from '@opentelemetry/api';
import type { DispatchContext, Middleware } from './bus/middleware.js';
import { hasCode } from './errors.js';
import { checkKnown } from './limits.js';
import { toStoredError } from './storage/stored-error.js';

export interface TracingOptions {
  /** Default: the global one. */
  readonly tracerProvider?: TracerProvider;
}

type Operation = 'send' | 'process';
type Subject = Pick<DispatchContext, 'id' | 'name' | 'queue'>;

/**
 * Middleware that makes a `send` span for each dispatch and a `process` span for each attempt, by OpenTelemetry's
 * messaging conventions. The global propagator carries the context in `metadata.traceContext`.
 */
export function tracing(options: TracingOptions = {}): Middleware {
  checkKnown('tracing', options, ['tracerProvider']);
  const tracer = (options.tracerProvider ?? trace).getTracer('@keelq/core');

  function inSpan<T>(
    operation: Operation,
    subject: Subject,
    { parent, attributes, ...rest }: SpanOptions & { parent: Context },
    run: (span: Span) => Promise<T>,
  ): Promise<T> {
    const spanOptions = { ...rest, attributes: { ...attributesOf(operation, subject), ...attributes } };
    return tracer.startActiveSpan(`${operation} ${subject.queue}`, spanOptions, parent, async (span) => {
      try {
        return await run(span);
      } catch (error) {
        if (hasCode(error, 'KEELQ_SUSPENDED')) span.setAttribute('messaging.keelq.suspended', true);
        else if (!hasCode(error, 'KEELQ_RETRY_LATER')) recordFailure(span, error);
        throw error;
      } finally {
        span.end();
      }
    });
  }

  return {
    dispatch(command, next) {
      if (command.inline) return next();
      return inSpan('send', command, { kind: SpanKind.PRODUCER, parent: context.active() }, async (span) => {
        const carrier = {};
        propagation.inject(trace.setSpan(context.active(), span), carrier);
        if (Object.keys(carrier).length > 0) command.metadata.traceContext = carrier;
        const { route, duplicate } = await next();
        span.setAttributes({ 'messaging.keelq.route': route, 'messaging.keelq.duplicate': duplicate });
      });
    },
    execute(run, next) {
      // A worker's own context is that of whatever started or woke it, which has nothing to do with this command.
      const sent = propagation.extract(ROOT_CONTEXT, run.metadata.traceContext ?? {});
      const creation = trace.getSpanContext(sent);
      const spanOptions = {
        kind: run.inline && !creation ? SpanKind.INTERNAL : SpanKind.CONSUMER,
        parent: run.inline ? context.active() : sent,
        links: creation ? [{ context: creation }] : [],
        attributes: { 'messaging.keelq.attempt': run.attempt },
      };
      return inSpan('process', run, spanOptions, next);
    },
  };
}

function attributesOf(operation: Operation, { id, name, queue }: Subject): Attributes {
  return {
    'messaging.system.name': 'keelq',
    // Its earlier name, which tracing back ends may still read.
    'messaging.system': 'keelq',
    'messaging.operation.name': operation,
    'messaging.operation.type': operation,
    'messaging.destination.name': queue,
    'messaging.message.id': id,
    'messaging.keelq.command': name,
  };
}

function recordFailure(span: Span, error: unknown): void {
  const { name, message, code, stack } = toStoredError(error);
  span.setAttribute('error.type', code ?? name);
  span.recordException({ name, message, stack });
  span.setStatus({ code: SpanStatusCode.ERROR, message });
}

import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { answerStep, type HandlerContext, KeelqError, type StepRequest } from '@keelq/core';
import { decodePayload, type PayloadCodec } from '@keelq/core/storage';
import type { CommonFlags } from '../../cli/flags.js';
import { withoutPasswords } from '../../operations/shown-text.js';
import type { Log, LogEntry } from '../log.js';
import { Child } from './child.js';
import {
  BOUNDARY,
  type Ending,
  type IsolateReply,
  type IsolateRequest,
  type IsolateSetup,
  pack,
  unpackEnding,
} from './isolate-protocol.js';
import { packError } from './portable-error.js';

/** How long an aborted handler has to return before its process is killed. */
const KILL_AFTER_ABORT_MS = 500;

type Label = { readonly id: string; readonly name: string } | undefined;

/** A child process that runs one command at a time. */
export class Isolate {
  readonly ready: Promise<unknown>;
  readonly ended: Promise<string>;
  alive = true;
  #retiring = false;
  readonly #log: Log;
  readonly #child: Child<IsolateRequest, IsolateReply>;
  /** For each output stream: whose lines it is carrying now, then whose come after each boundary. */
  readonly #labels: Label[][];
  #current: { readonly context: HandlerContext; readonly end: (ending: Ending) => void } | undefined;
  /** That of the last run with steps, which outlives it because a suspended handler may ask to be woken. */
  #stepContext: HandlerContext | undefined;

  constructor(flags: CommonFlags, log: Log) {
    this.#log = log;
    const setup: IsolateSetup = { flags: { config: flags.config } };
    this.#child = new Child(new URL('./isolate-process.js', import.meta.url), setup, 'pipe', (reply) =>
      this.#onReply(reply),
    );
    const { stdout, stderr } = this.#child.process;
    this.#labels = [relay(stdout, 'stdout', log), relay(stderr, 'stderr', log)];
    this.ready = this.#child.ready;
    this.ended = this.#child.ended.then((how) => {
      this.alive = false;
      const crash = new KeelqError('KEELQ_CRASHED', `The command's process ${how}`);
      this.#current?.end({ type: 'threw', error: packError(Object.assign(crash, { stack: undefined })) });
      return how;
    });
  }

  async run(payload: unknown, context: HandlerContext, codec: PayloadCodec): Promise<unknown> {
    const { id, name, queue, attempt, maxAttempts, inline, createdAt, tenant, tickAt, metadata, signal } = context;
    signal.throwIfAborted();
    this.#child.send({
      type: 'run',
      context: { id, name, queue, attempt, maxAttempts, inline, createdAt, tenant, tickAt },
      payload: pack(codec, payload, name, 'payload'),
      metadata: pack(codec, metadata, name, 'metadata'),
    });
    for (const labels of this.#labels) labels.push({ id, name }, undefined);
    let killer: NodeJS.Timeout | undefined;
    const onAbort = (): void => {
      this.#child.send({ type: 'abort', reason: packError(signal.reason) });
      killer = setTimeout(() => this.kill(), KILL_AFTER_ABORT_MS);
    };
    signal.addEventListener('abort', onAbort);
    const ending = await new Promise<Ending>((end) => {
      this.#current = { context, end };
    });
    this.#current = undefined;
    signal.removeEventListener('abort', onAbort);
    clearTimeout(killer);
    if (this.#retiring) this.kill();
    return unpackEnding(ending);
  }

  kill(): void {
    this.alive = false;
    this.#child.kill();
  }

  #onReply(reply: IsolateReply): void {
    if (reply.type === 'retire') this.#retire(reply.entry);
    if (reply.type === 'step') this.#answerStep(reply.number, reply.request);
    if (reply.type === 'retire' || reply.type === 'step' || !this.#current) return;
    const { context, end } = this.#current;
    if (reply.type === 'progress') context.progress(decodePayload(reply.value));
    else if (reply.type === 'log') context.log('%s', reply.message);
    else end(reply);
  }

  #answerStep(number: number, request: StepRequest): void {
    if (request.type !== 'wake') this.#stepContext = this.#current?.context;
    if (!this.#stepContext) return;
    void answerStep(this.#stepContext, request).then((reply) => this.#child.send({ type: 'step', number, reply }));
  }

  #retire(entry: LogEntry | undefined): void {
    if (entry) this.#log(entry);
    this.#retiring = true;
    if (!this.#current) this.kill();
  }
}

function relay(input: Readable | null, stream: 'stdout' | 'stderr', log: Log): Label[] {
  const labels: Label[] = [undefined];
  if (!input) return labels;
  createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY }).on('line', (line) => {
    const isBoundary = line.endsWith(BOUNDARY);
    const text = isBoundary ? line.slice(0, -BOUNDARY.length) : line;
    if (text !== '') log({ level: 'info', event: 'output', ...labels[0], stream, msg: withoutPasswords(text) });
    if (isBoundary) labels.shift();
  });
  return labels;
}

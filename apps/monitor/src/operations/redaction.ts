// Applies the config's `redact` to what the dashboard and the CLI show of a command. Errors reach an operator by many
// routes, so they are redacted at their sources: the inspector and the stream of events. Values appear only when one
// command is opened, and `redactCommand` does those. Whatever the hook fails on is hidden, never shown as it was.
import { createHash } from 'node:crypto';
import type { CommandDetail, CommandFilter, CommandSummary, Inspector, StoredError } from '@keelq/core';
import type { EventBatch } from './events.js';
import type { StepReport } from './steps.js';

export interface RedactContext {
  /** Empty for the error of a group of failures. */
  readonly id: string;
  readonly name: string;
  readonly queue: string;
  readonly part: 'payload' | 'metadata' | 'progress' | 'result' | 'log' | 'step' | 'error';
  /** The step's name, for its value or its error. */
  readonly step?: string;
}

/** Returns what may be shown in place of a value. With this hook set, raw stored bytes are never shown. */
export type Redact = (value: unknown, context: RedactContext) => unknown;

type About = Omit<RedactContext, 'part'>;

/** The message of what the hook threw is not shown, since it may quote the value. */
const THREW = 'Hidden, because the redact function threw';
const NOT_TEXT = 'Hidden, because the redact function did not return text';

/** Stands in for a value, and says why. */
export class Hidden {
  constructor(readonly reason: string) {}

  toJSON(): string {
    return this.reason;
  }
}

async function redactValue(redact: Redact, value: unknown, context: RedactContext): Promise<unknown> {
  try {
    return value === undefined ? undefined : await redact(value, context);
  } catch {
    return new Hidden(THREW);
  }
}

function asText(shown: unknown): string {
  if (shown instanceof Hidden) return shown.reason;
  return typeof shown === 'string' ? shown : NOT_TEXT;
}

/** The text goes inside an object, so that a hook such as `{ ...value, password: 'hidden' }` leaves errors readable. */
async function redactErrorText(redact: Redact, message: string, about: About): Promise<string> {
  const shown = await redactValue(redact, { message }, { ...about, part: 'error' });
  return asText((shown as { message?: unknown } | undefined)?.message ?? shown);
}

function markOf(group: string): string {
  return ` #${createHash('sha256').update(group).digest('hex').slice(0, 12)}`;
}

/** A group's text is also its key. One that the hook changes gets a mark, by which `storedFilter` finds it again. */
async function redactGroup(redact: Redact, group: string, { name, queue }: Omit<About, 'id'>): Promise<string> {
  const shown = await redactErrorText(redact, group, { id: '', name, queue });
  return shown === group ? group : shown + markOf(group);
}

async function storedFilter(inspector: Inspector, queue: string, filter: CommandFilter = {}): Promise<CommandFilter> {
  const mark = filter.group?.match(/ #[0-9a-f]{12}$/)?.[0];
  if (mark === undefined) return filter;
  const stored = (await inspector.failureGroups(queue)).find(({ group }) => markOf(group) === mark);
  return { ...filter, group: stored?.group ?? filter.group };
}

async function redactError(redact: Redact, error: Partial<StoredError>, about: About): Promise<object> {
  const { message, stack, group, cause, errors, onFailedError } = error;
  const inner = (one: Partial<StoredError>): Promise<object> => redactError(redact, one, about);
  return {
    ...error,
    message: message && (await redactErrorText(redact, message, about)),
    stack: stack && (await redactErrorText(redact, stack, about)),
    group: group && (await redactGroup(redact, group, about)),
    cause: cause && (await inner(cause)),
    errors: errors && (await Promise.all(errors.map(inner))),
    onFailedError: onFailedError && (await inner(onFailedError)),
  };
}

/** The same command, attempt, step or event, with its error redacted. */
async function redactErrorOf<Holder extends { readonly error?: Partial<StoredError> }>(
  redact: Redact,
  holder: Holder,
  { id, name, queue, step }: About,
): Promise<Holder> {
  const about = { id, name, queue, ...(step !== undefined && { step }) };
  return holder.error ? { ...holder, error: await redactError(redact, holder.error, about) } : holder;
}

/** An inspector whose answers have their errors redacted, and whose filters take the groups as it has shown them. */
export function redactErrors(inspector: Inspector, redact: Redact | undefined): Inspector {
  if (!redact) return inspector;
  const redactSummary = <Command extends CommandSummary>(command: Command): Promise<Command> =>
    redactErrorOf(redact, command, command);
  const overrides: Partial<Inspector> = {
    async list(query) {
      const page = await inspector.list({ ...query, ...(await storedFilter(inspector, query.queue, query)) });
      return { ...page, commands: await Promise.all(page.commands.map(redactSummary)) };
    },
    async find(queue, id, options) {
      const command = await inspector.find(queue, id, options);
      if (!command) return undefined;
      const runs = await Promise.all(command.runs.map((run) => redactErrorOf(redact, run, command)));
      return redactSummary({ ...command, runs });
    },
    async failureGroups(queue) {
      const groups = await inspector.failureGroups(queue);
      return Promise.all(
        groups.map(async (one) => ({ ...one, group: await redactGroup(redact, one.group, { name: one.name, queue }) })),
      );
    },
    async *select(queue, from, filter) {
      yield* inspector.select(queue, from, await storedFilter(inspector, queue, filter));
    },
  };
  // Spreading would lose the methods of an inspector that is an instance of a class.
  return new Proxy(inspector, {
    get: (target, key: keyof Inspector) => overrides[key] ?? target[key]?.bind(target),
  });
}

export async function* redactEvents(
  batches: AsyncIterable<EventBatch>,
  redact: Redact | undefined,
): AsyncGenerator<EventBatch> {
  if (!redact) return yield* batches;
  for await (const { events, missed } of batches)
    yield { events: await Promise.all(events.map((event) => redactErrorOf(redact, event, event))), missed };
}

export interface ShownCommand extends Omit<CommandDetail, 'metadata' | 'bytes'> {
  readonly metadata: unknown;
  readonly bytes: Uint8Array | Hidden | undefined;
  readonly steps: readonly StepReport[];
}

/** Takes a command from an inspector that `redactErrors` has wrapped, and redacts the rest of it. */
export async function redactCommand(
  command: CommandDetail,
  steps: readonly StepReport[],
  redact: Redact | undefined,
): Promise<ShownCommand> {
  if (!redact) return { ...command, steps };
  const { id, name, queue, bytes, logs } = command;
  const show = (value: unknown, part: RedactContext['part']): Promise<unknown> =>
    redactValue(redact, value, { id, name, queue, part });
  const showStep = async (step: StepReport): Promise<StepReport> => {
    const about = { id, name, queue, step: step.name };
    const value = await redactValue(redact, step.value, { ...about, part: 'step' });
    return redactErrorOf(redact, { ...step, value }, about);
  };
  return {
    ...command,
    payload: await show(command.payload, 'payload'),
    metadata: await show(command.metadata, 'metadata'),
    progress: await show(command.progress, 'progress'),
    result: await show(command.result, 'result'),
    // A hook that is written for objects would let the secrets in bytes through, and would spell a log line out.
    bytes: bytes && new Hidden(`${bytes.length} bytes, hidden because payloads are redacted`),
    logs: await Promise.all(logs.map(async (line) => ({ ...line, message: asText(await show(line.message, 'log')) }))),
    steps: await Promise.all(steps.map(showStep)),
  };
}

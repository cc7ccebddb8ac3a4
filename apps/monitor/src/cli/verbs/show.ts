import { inspect, types } from 'node:util';
import type { AttemptRecord, LogLine } from '@keelq/core';
import { configure } from 'safe-stable-stringify';
import { chooseQueues, withConnection } from '../../config/connection.js';
import { findCommand } from '../../operations/lookup.js';
import { Hidden, redactCommand, type ShownCommand } from '../../operations/redaction.js';
import { readSteps, type StepReport } from '../../operations/steps.js';
import type { CommonFlags } from '../flags.js';
import { print } from '../terminal/output.js';
import { formatColumns } from '../terminal/table.js';
import {
  colors,
  formatError,
  formatMs,
  formatState,
  formatTime,
  printable,
  printableJson,
  printableKey,
  printableLines,
} from '../terminal/text.js';

const stringify = configure({ deterministic: false });

export function show(flags: CommonFlags, id: string): Promise<void> {
  return withConnection(flags, async ({ inspector, repository, redact }) => {
    const stored = await findCommand(inspector, await chooseQueues(inspector, flags), id);
    const command = await redactCommand(stored, await readSteps(repository, stored), redact);
    // A plain view of the bytes, since a Buffer turns itself into a list of numbers.
    const bytes = command.bytes instanceof Uint8Array ? new Uint8Array(command.bytes) : command.bytes;
    print(flags.json ? printableJson(stringify({ ...command, bytes }, toJsonValue) as string) : render(command));
  });
}

/** The nearest that JSON has for what a payload can hold, where the default would lose it. */
function toJsonValue(_key: string, value: unknown): unknown {
  if (types.isMap(value) || types.isSet(value)) return [...value];
  if (types.isAnyArrayBuffer(value)) return Buffer.from(value).toString('base64');
  if (ArrayBuffer.isView(value))
    return Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString('base64');
  const hasNoJson =
    typeof value === 'bigint' || types.isRegExp(value) || (typeof value === 'number' && !Number.isFinite(value));
  return hasNoJson ? String(value) : value;
}

function render(command: ShownCommand): string {
  const { payload, metadata, progress, result, steps, runs, logs, bytes, error } = command;
  const sections = [
    formatColumns(factsOf(command)),
    command.name !== '' && command.state !== 'completed' && section('Payload', describe(payload)),
    metadata !== undefined && section('Metadata', describe(metadata)),
    progress !== undefined && section('Progress', describe(progress)),
    result !== undefined && section('Result', describe(result)),
    steps.length > 0 && section('Steps', steps.map(describeStep).join('\n')),
    runs.length > 0 && section('Attempts', runs.map(describeRun).join('\n')),
    logs.length > 0 && section('Log', logs.map(describeLine).join('\n')),
    bytes instanceof Hidden && section('Original value', bytes.reason),
    bytes instanceof Uint8Array &&
      section('Original value (--json has its exact bytes)', Buffer.from(bytes).toString()),
    error?.stack && section('Stack', error.stack),
  ];
  return sections.filter(Boolean).join('\n\n');
}

function factsOf(command: ShownCommand): string[][] {
  const { id, name, queue, attempts, crashes, priority, orderingKey, tenant, parent, worker, error } = command;
  const time = (at: number | undefined): string | undefined => (at ? formatTime(at, Date.now()) : undefined);
  const facts = {
    Id: printableKey(id),
    Name: name || '(unreadable)',
    Queue: queue,
    State: formatState(command),
    Attempts: attempts,
    Crashes: crashes || undefined,
    Priority: priority || undefined,
    'Ordering key': orderingKey,
    Tenant: tenant && printableKey(tenant),
    Parent: parent && `${printableKey(parent.id)} in ${parent.queue}`,
    Worker: worker,
    Created: time(command.createdAt),
    Due: time(command.dueAt),
    Failed: time(command.failedAt),
    Completed: time(command.completedAt),
    Error: error && formatError(error),
    'onFailed threw': error?.onFailedError && formatError(error.onFailedError),
  };
  const known = Object.entries(facts).filter(([, value]) => value !== undefined);
  return known.map(([label, value]) => [colors.dim(label), printable(String(value))]);
}

function describeStep(step: StepReport): string {
  const { name, kind, state, startedAt, endedAt, until, topic, error, value, children, someChildren } = step;
  const isWaiting = state === 'waiting';
  const head = [
    `${printableKey(name)}  ${kind}  ${state}  ${new Date(startedAt).toISOString()}`,
    endedAt !== undefined && `took ${formatMs(endedAt - startedAt)}`,
    isWaiting && topic !== undefined && `awaits "${printable(topic)}"`,
    isWaiting && until !== undefined && `until ${formatTime(until, Date.now())}`,
  ];
  const details = [
    error && formatError(error),
    value !== undefined && describe(value),
    children &&
      `${children.ended} of ${children.total ?? children.spawned} children have ended, ${children.failed} without success`,
    ...someChildren.map((child) => `${printableKey(child.id)} in ${child.queue}: ${child.state}`),
  ].filter((detail) => typeof detail === 'string');
  return [head.filter(Boolean).join('  '), ...details.map((detail) => printableLines(detail, '  '))].join('\n');
}

function describeRun({ attempt, startedAt, durationMs, worker, error }: AttemptRecord): string {
  const outcome = error ? formatError(error) : 'succeeded';
  return `${attempt}  ${new Date(startedAt).toISOString()}  ${formatMs(durationMs)} on ${worker}  ${outcome}`;
}

function describeLine({ at, attempt, message }: LogLine): string {
  return `${new Date(at).toISOString()}  #${attempt}  ${printable(message)}`;
}

function describe(value: unknown): string {
  if (value instanceof Hidden) return value.reason;
  return inspect(value, { depth: null, maxArrayLength: 1000, maxStringLength: 100_000 });
}

function section(title: string, body: string): string {
  return `${colors.dim(title)}\n${printableLines(body, '  ')}`;
}

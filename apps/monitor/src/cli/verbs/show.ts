import { inspect, types } from 'node:util';
import type { CommandDetail } from '@keelq/core';
import { configure } from 'safe-stable-stringify';
import { chooseQueues, withConnection } from '../../config/connection.js';
import { findCommand } from '../../operations/lookup.js';
import type { CommonFlags } from '../flags.js';
import { print } from '../terminal/output.js';
import { formatColumns } from '../terminal/table.js';
import { colors, formatError, formatTime, printable, printableJson, printableLines } from '../terminal/text.js';

const stringify = configure({ deterministic: false });

export function show(flags: CommonFlags, id: string): Promise<void> {
  return withConnection(flags, async ({ inspector }) => {
    const command = await findCommand(inspector, await chooseQueues(inspector, flags), id);
    // A plain view of the bytes, since a Buffer turns itself into a list of numbers.
    const bytes = command.bytes && new Uint8Array(command.bytes);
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

function render(command: CommandDetail): string {
  const { payload, metadata, progress, bytes, error } = command;
  const text = bytes && Buffer.from(bytes).toString();
  const sections = [
    formatColumns(factsOf(command)),
    command.name !== '' && section('Payload', describe(payload)),
    metadata !== undefined && section('Metadata', describe(metadata)),
    progress !== undefined && section('Progress', describe(progress)),
    text !== undefined && section('Original value (--json has its exact bytes)', text),
    error?.stack && section('Stack', error.stack),
  ];
  return sections.filter(Boolean).join('\n\n');
}

function factsOf(command: CommandDetail): string[][] {
  const { id, name, queue, state, attempts, crashes, priority, orderingKey, worker, error } = command;
  const time = (at: number | undefined): string | undefined => (at ? formatTime(at, Date.now()) : undefined);
  const facts = {
    Id: id,
    Name: name || '(unreadable)',
    Queue: queue,
    State: state,
    Attempts: attempts,
    Crashes: crashes || undefined,
    Priority: priority || undefined,
    'Ordering key': orderingKey,
    Worker: worker,
    Created: time(command.createdAt),
    Due: time(command.dueAt),
    Failed: time(command.failedAt),
    Error: error && formatError(error),
  };
  const known = Object.entries(facts).filter(([, value]) => value !== undefined);
  return known.map(([label, value]) => [colors.dim(label), printable(String(value))]);
}

function describe(value: unknown): string {
  return inspect(value, { depth: null, maxArrayLength: 1000, maxStringLength: 100_000 });
}

function section(title: string, body: string): string {
  return `${colors.dim(title)}\n${printableLines(body, '  ')}`;
}

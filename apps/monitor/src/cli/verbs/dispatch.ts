import { createReadStream, fstatSync, statSync } from 'node:fs';
import { type CommandBus, createCommandBus, type Handler } from '@keelq/core';
import { LIMITS, messageOf } from '@keelq/core/storage';
import { pick } from '../../config/config.js';
import { type Connection, withConnection } from '../../config/connection.js';
import { createDetachedBus } from '../../runtime/detached-bus.js';
import { type CommonFlags, singleQueue, UsageError } from '../flags.js';
import { checkHandled, type Defaults, toEntry } from '../input/entries.js';
import { Feed } from '../input/feed.js';
import { parseJson } from '../input/json.js';
import { readLines } from '../input/lines.js';
import { printResult } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';
import { formatCount, plural, printable } from '../terminal/text.js';

const STDIN = '-';
/** A line may spell a payload less tightly than it is stored, and holds its name and options too. */
const LINE_ALLOWANCE = { factor: 2, extra: 4096 };

interface DispatchFlags extends CommonFlags {
  readonly file?: string;
  /** False under `--no-payload`. */
  readonly payload: boolean;
  readonly id?: string;
  readonly delay?: number;
  readonly priority?: number;
  readonly orderingKey?: string;
  readonly tenant?: string;
  readonly maxAttempts?: number;
}

export function dispatch(flags: DispatchFlags, name: string | undefined, json: string | undefined): Promise<void> {
  const file = chooseInput(flags, name, json);
  const queue = singleQueue(flags, 'dispatch');
  const { id, delay: delayMs, priority, orderingKey, tenant, maxAttempts } = flags;
  return withConnection(flags, async (connection) => {
    const { handlers } = connection.config;
    const options = { id, delayMs, priority, orderingKey, tenant, maxAttempts };
    const defaults = { name: name === undefined ? name : checkHandled(name, handlers), queue, options, handlers };
    if (file !== undefined) return dispatchLines(flags, connection, defaults, file);
    const entry = toEntry(json === undefined ? undefined : parsePayload(json), defaults);
    const receipt = await createBus(connection).dispatch(entry.command, entry.options);
    const words = receipt.duplicate
      ? `Nothing was stored, since the id ${receipt.id} is taken.`
      : `Dispatched ${entry.command.name} with id ${receipt.id}`;
    printResult(flags, { id: receipt.id, duplicate: receipt.duplicate }, () => printable(words));
  });
}

/** The file of lines, or undefined for a single command. */
function chooseInput(flags: DispatchFlags, name: string | undefined, json: string | undefined): string | undefined {
  const ways = [json !== undefined, flags.file !== undefined, !flags.payload].filter(Boolean).length;
  if (ways > 1) throw new UsageError('Give the payload in one way: as JSON, with --file, or --no-payload');
  const piped = (ways === 0 && !fstatSync(0).isCharacterDevice()) || json === STDIN;
  const file = piped ? STDIN : flags.file;
  if (file === undefined && name === undefined)
    throw new UsageError('Give a name, or JSON Lines with --file or on standard input');
  if (file !== undefined && flags.id !== undefined)
    throw new UsageError('--id is for a single command. A line can have an "id" of its own');
  return file;
}

function parsePayload(json: string): unknown {
  try {
    return parseJson(json.trim());
  } catch (cause) {
    throw new UsageError(`The payload: ${messageOf(cause)}`, { cause });
  }
}

/** No fallback: an operator's dispatch goes to Redis or fails, and never runs a handler in this process. */
function createBus({ config, repository }: Connection): CommandBus {
  const withoutFallback = (handler: Handler): Handler => ({
    ...handler,
    policy: { ...handler.policy, fallback: undefined },
  });
  const handlers = config.handlers?.map(withoutFallback);
  return createCommandBus({
    ...pick(config, ['middleware', 'codecs', 'onEvent', 'maxPayloadBytes', 'keepCompleted', 'keepFailed']),
    handlers,
    repository,
  });
}

async function dispatchLines(
  flags: DispatchFlags,
  connection: Connection,
  defaults: Defaults,
  file: string,
): Promise<void> {
  const { config, repository } = connection;
  const maxLength = LINE_ALLOWANCE.factor * (config.maxPayloadBytes ?? LIMITS.payloadBytes) + LINE_ALLOWANCE.extra;
  const size = sizeOf(file);
  await repository.writer.ping();
  if (size !== undefined) {
    // A file can be read twice, so all of it is checked first, and mending a line never means storing others again.
    const rehearsal = new Feed(createDetachedBus(pick(config, ['handlers', 'maxPayloadBytes'])), defaults);
    await pour(file, size, maxLength, rehearsal, 'Checked').catch((cause) => {
      throw new Error(`${messageOf(cause)}. Nothing was dispatched`, { cause });
    });
  }
  const feed = new Feed(createBus(connection), defaults);
  await pour(file, size, maxLength, feed, 'Dispatched').catch((cause) => {
    const before =
      feed.dispatched > 0
        ? `Dispatched the ${plural(feed.dispatched, 'command')} before it`
        : 'Nothing before it was dispatched';
    throw new Error(`${messageOf(cause)}. ${before}`, { cause });
  });
  const { dispatched, duplicates } = feed;
  if (dispatched + duplicates === 0 && flags.file === undefined) {
    throw new Error('Standard input is empty. For a command that has no payload, pass --no-payload');
  }
  const skipped = duplicates > 0 ? `, and skipped ${plural(duplicates, 'duplicate')}` : '';
  printResult(flags, { dispatched, duplicates }, () => `Dispatched ${plural(dispatched, 'command')}${skipped}.`);
}

/** Undefined for a stream, which can be read only once. */
function sizeOf(file: string): number | undefined {
  if (file === STDIN) return undefined;
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) throw new Error(`There is no file ${file}`);
  return stats.isFile() ? stats.size : undefined;
}

function pour(file: string, size: number | undefined, maxLength: number, feed: Feed, verb: string): Promise<void> {
  const stream = file === STDIN ? undefined : createReadStream(file);
  return withProgress(async (show) => {
    for await (const lines of readLines(stream ?? process.stdin, maxLength)) {
      await feed.send(lines);
      show(`${verb} ${formatCount(feed.dispatched + feed.duplicates)}`, stream?.bytesRead, size);
    }
  });
}

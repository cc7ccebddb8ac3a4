/*
 * `bus.watch`. Storage says only that the command has changed, and the status is then read, so a slow reader gets the
 * present state and never a backlog. The last status comes from the watch's ending, which arrives whether or not the
 * command is kept.
 */
import { isDeepStrictEqual } from 'node:util';
import type { BusConfig } from '../bus/config.js';
import type { BusInternals } from '../bus/internals.js';
import type { CommandPolicy } from '../command/definition.js';
import { hasCode } from '../errors.js';
import type { Ending } from '../storage/results.js';
import { Mailbox } from './mailbox.js';
import { checkPatience, type Patience, whenOver } from './patience.js';
import { type CommandStatus, hasEnded, readStatus } from './status.js';
import { arrivalOf, type LookupOptions, type Target, toTarget, unknownError } from './target.js';

/** A watch has no timeout by default. */
export interface WatchOptions extends LookupOptions, Patience {}

const WATCH = { name: 'watch', options: ['queue', 'timeoutMs', 'signal'] };

/** How soon a status is read again while storage cannot be reached. */
const READ_AGAIN_MS = 500;

type News = 'changed' | { readonly ending: Ending | undefined };

export async function* watch(
  internals: BusInternals,
  definition: { readonly policy: CommandPolicy },
  id: string,
  options: WatchOptions = {},
): AsyncGenerator<CommandStatus, void> {
  const bus = internals.config;
  const target = toTarget(bus, WATCH, definition, id, options);
  checkPatience(options);
  const news = new Mailbox<News>();
  const noteChange = (): void => {
    if (news.isEmpty) news.put('changed');
  };
  const watched = target.repository.results.watch(target.queue, id, noteChange);
  const callOff = whenOver(target, options, news.fail);
  let retry: NodeJS.Timeout | undefined;
  let last: CommandStatus | undefined;
  let ended = false;
  let wanted = true;
  try {
    watched.ending.then((ending) => {
      ended = true;
      news.put({ ending });
    }, news.fail);
    const arrival = arrivalOf(internals, target, () => wanted);
    if (arrival) await news.unlessFailed(arrival);
    watched.start(false);
    for (;;) {
      const message = await news.take();
      const found = await readUnlessFailed(bus, target, news);
      if (message !== 'changed') return yield lastStatus(bus, target, message.ending, [found, last]);
      // What was read after the ending may be a later command with the same id.
      if (ended) continue;
      clearTimeout(retry);
      if (found === 'other' && !last) throw unknownError(target);
      if (found === 'unavailable') retry = setTimeout(noteChange, READ_AGAIN_MS);
      else if (typeof found === 'object' && isUpdate(found, last)) {
        last = found;
        yield found;
      }
    }
  } finally {
    wanted = false;
    clearTimeout(retry);
    callOff();
    watched.stop();
  }
}

type Reading = CommandStatus | undefined | 'other' | 'unavailable';

/** A read can take seconds in an outage, and a caller who gives up must not wait for it. */
function readUnlessFailed(bus: BusConfig, target: Target, news: Mailbox<News>): Promise<Reading> {
  return news.unlessFailed(
    readStatus(bus, target).catch((error) =>
      hasCode(error, 'KEELQ_UNAVAILABLE') ? ('unavailable' as const) : Promise.reject(error),
    ),
  );
}

/** A command that has ended is left to the watch's ending, which is then on its way. */
function isUpdate(found: CommandStatus, last: CommandStatus | undefined): boolean {
  return !hasEnded(found.state) && !isDeepStrictEqual(found, last);
}

/** The ending decides. Logs and runs come from the first reading of that same command: the id may be in use again. */
function lastStatus(bus: BusConfig, target: Target, ending: Ending | undefined, readings: Reading[]): CommandStatus {
  if (ending?.name !== target.name) throw unknownError(target);
  const { state, name, attempts, error, createdAt, finishedAt } = ending;
  const known = readings.find(
    (reading): reading is CommandStatus => typeof reading === 'object' && reading.createdAt === createdAt,
  );
  return {
    logs: [],
    steps: [],
    parent: undefined,
    runs: [],
    ...known,
    id: target.id,
    name,
    queue: target.queue,
    state,
    cancelRequested: false,
    attempts,
    progress: undefined,
    result: ending.result === undefined ? undefined : bus.codec.decode(ending.result),
    error,
    createdAt,
    dueAt: undefined,
    finishedAt,
  };
}

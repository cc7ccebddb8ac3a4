import type { UnconfirmedWrite } from '../dispatch/write-batcher.js';
import { generateId } from '../id.js';
import type { CommandRepository, StoredCommand } from '../storage/five-methods.js';
import { toNewCommand, toStoredCommand } from '../storage/stored-command.js';
import type { NewCommand } from '../storage/writer.js';

/** The content of `StoredCommand.parking`, and part of the stored format. `at` comes first, so tickets sort as text. */
interface Ticket {
  /** From `stamp()`, at dispatch. Commands are replayed in this order. */
  readonly at: number;
  /** Tells this parked command from an earlier one with the same id. */
  readonly token: string;
  readonly delayMs?: number;
  readonly doubt?: UnconfirmedWrite;
}

/** A command on its way back from a fallback repository. */
export interface Unparked extends Pick<Ticket, 'at' | 'doubt'> {
  readonly command: NewCommand;
}

let lastStamp = 0;

/** Microseconds since the epoch, made to rise with every call. */
export function stamp(): number {
  lastStamp = Math.max(Date.now() * 1000, lastStamp + 1);
  return lastStamp;
}

/** Stores a command through the five methods alone. Resolves with whether it was a duplicate. */
export async function storeIn(repository: CommandRepository, command: NewCommand): Promise<boolean> {
  if (command.idGiven && (await repository.findPendingCommand(command.id))) return true;
  await repository.store(command.id, toStoredCommand(command));
  return false;
}

/** Resolves with whether another command with that id is parked there already. */
export async function park(
  repository: CommandRepository,
  command: NewCommand,
  at: number,
  doubt: UnconfirmedWrite | undefined,
): Promise<boolean> {
  const { id, idGiven, delayMs } = command;
  const parking = JSON.stringify({ at, token: generateId(), delayMs, doubt } satisfies Ticket);
  const stored = toStoredCommand({ ...command, parking });
  // Had the store waited for the look-up, a later dispatch could be stored, and replayed, before it.
  const [found] = await Promise.all([idGiven && repository.findPendingCommand(id), repository.store(id, stored)]);
  return found ? found.parking !== parking : false;
}

/** The reverse of `park`. The time spent parked counts towards a delay. */
export function unpark(id: string, { parking, ...stored }: StoredCommand): Unparked {
  const command = toNewCommand(id, stored, Number.POSITIVE_INFINITY);
  // Stored by a user, not by a bus. Nothing tells it from the last one with its id, so a mark could swallow it.
  if (parking === undefined) return { command, at: 0 };
  const { at, token, delayMs, doubt }: Ticket = JSON.parse(parking);
  if (typeof at !== 'number' || typeof token !== 'string') throw new TypeError('its parking field is damaged');
  command.mark = `parked:${token}`;
  const remainingMs = (delayMs ?? 0) - Math.max(0, Date.now() - at / 1000);
  if (remainingMs > 0) command.delayMs = Math.ceil(remainingMs);
  return { command, at, doubt };
}

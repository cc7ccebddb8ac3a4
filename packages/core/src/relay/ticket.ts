// A command that waits in a database carries a ticket in its `parking` field. The ticket holds what a stored command
// has no field for, and is part of the stored format of every database.
//
// Only the queue may decide that a command is a duplicate, but a repository ignores a second `store` of one id. So a
// command with a given id is stored under a generated one, and its own id travels in the ticket.
import type { UnconfirmedWrite } from '../dispatch/write-batcher.js';
import { generateId } from '../id.js';
import { checkId, checkName, checkQueue, couldBeId, DEFAULT_QUEUE } from '../limits.js';
import type { CommandRepository } from '../storage/five-methods.js';
import type { OutboxRow } from '../storage/outbox.js';
import type { RelayRow } from '../storage/relay-source.js';
import { checkKeepOptions } from '../storage/retention.js';
import { setRouting, storedFieldsOf, toStoredCommand } from '../storage/stored-command.js';
import type { NewCommand } from '../storage/writer.js';

/** `at` comes first, so that tickets sort as text. */
interface Ticket {
  /** From `stamp()`, at dispatch. Parked commands are relayed in this order. */
  readonly at: number;
  /** Unique to the row. It is the command's id if that was generated. */
  readonly token: string;
  /** The command's id, where that is not the row's. */
  readonly id?: string;
  readonly delayMs?: number;
  readonly doubt?: UnconfirmedWrite;
}

/** A row that is ready to be sent. */
export interface Redeemed extends Pick<Ticket, 'at' | 'doubt'> {
  readonly row: RelayRow;
  readonly command: NewCommand;
}

let lastStamp = 0;

/** Microseconds since the epoch, made to rise with every call. */
export function stamp(): number {
  lastStamp = Math.max(Date.now() * 1000, lastStamp + 1);
  return lastStamp;
}

function issueTicket(
  { id, idGiven, delayMs }: NewCommand,
  at: number,
  doubt?: UnconfirmedWrite,
): { token: string; parking: string } {
  const token = idGiven ? generateId() : id;
  const ticket: Ticket = { at, token, id: idGiven ? id : undefined, delayMs, doubt };
  return { token, parking: JSON.stringify(ticket) };
}

/** Stores a command in a fallback repository. `doubt` names an earlier write that may have taken it to the queue. */
export async function park(
  repository: CommandRepository,
  command: NewCommand,
  at: number,
  doubt: UnconfirmedWrite | undefined,
): Promise<void> {
  const { token, parking } = issueTicket(command, at, doubt);
  await repository.store(token, toStoredCommand({ ...command, parking }));
}

/** The row's text is what `serializeCommand` would give, without decoding the payload only to encode it again. */
export function toOutboxRow(command: NewCommand): OutboxRow {
  const { token, parking } = issueTicket(command, stamp());
  const { queue, payload, metadata } = command;
  const text = JSON.stringify({ ...storedFieldsOf(command), payload, metadata, parking });
  return { id: token, token, queue, text };
}

/** When a command was parked, in microseconds since the epoch. Zero without a readable ticket. */
export function parkedAt(parking: string | undefined): number {
  return Number(/^\{"at":(\d{1,16})\b/.exec(parking ?? '')?.[1] ?? 0);
}

/** How long ago a command was parked. Undefined without a readable ticket. */
export function parkedForMs(parking: string | undefined): number | undefined {
  const at = parkedAt(parking);
  return at ? Math.max(0, Math.round(Date.now() - at / 1000)) : undefined;
}

/**
 * Turns a row back into a command, with its mark, and throws if it is not one. The payload stays encoded, so a relay
 * needs none of the producer's codecs. `uniqueToken` says whether the row's token can stand in for a missing ticket.
 */
export function redeem(row: RelayRow, uniqueToken: boolean): Redeemed {
  const stored = JSON.parse(row.text);
  const ticket = stored.parking ? readTicket(stored.parking) : undefined;
  if (!couldBeId(stored.payload) || !couldBeId(stored.metadata ?? '{}')) throw new TypeError('its payload is damaged');
  checkKeepOptions({ keepCompleted: stored.keep?.completed, keepFailed: stored.keep?.failed });
  const command: NewCommand = {
    id: checkId('id', ticket?.id ?? row.id),
    idGiven: ticket?.id !== undefined || (ticket?.token !== row.id && stored.debounce === undefined),
    name: checkName("A command's name", stored.name),
    queue: checkQueue(stored.queue ?? DEFAULT_QUEUE),
    payload: stored.payload,
    metadata: stored.metadata ?? undefined,
    keep: stored.keep ?? undefined,
    mark: ticket ? `parked:${ticket.token}` : uniqueToken ? `row:${row.token}` : undefined,
  };
  stored.delayMs = ticket && remainingDelayMs(ticket, row);
  setRouting(command, stored);
  if (ticket && command.debounce) command.ageMs = Math.floor(ageMsOf(ticket, row));
  return { row, command, at: ticket?.at ?? 0, doubt: ticket?.doubt };
}

function readTicket(parking: string): Ticket {
  const ticket: Ticket = JSON.parse(parking);
  const doubtIsSound = ticket.doubt === undefined || couldBeId(ticket.doubt.receipt);
  if (typeof ticket.at === 'number' && couldBeId(ticket.token) && doubtIsSound) return ticket;
  throw new TypeError('its parking field is damaged');
}

function ageMsOf({ at }: Ticket, { waitedMs = Date.now() - at / 1000 }: RelayRow): number {
  return Math.max(0, waitedMs);
}

/** The time spent in the database counts towards a delay. */
function remainingDelayMs(ticket: Ticket, row: RelayRow): number | undefined {
  return ticket.delayMs === undefined ? undefined : Math.max(0, ticket.delayMs - ageMsOf(ticket, row));
}

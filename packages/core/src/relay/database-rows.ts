// What every database that keelq ships does in the same way with the rows that it is given.
import { warn } from '../bus/events.js';
import type { CorruptCommandError } from '../errors.js';
import { checkTypes, invalidOption } from '../limits.js';
import type { StoredCommand } from '../storage/five-methods.js';
import { serializeCommand, toNewCommand } from '../storage/stored-command.js';

/** Checks the arguments of `store`, and returns what a row is made from. `parking` is empty without a ticket. */
export function toRowFields(id: string, command: StoredCommand): { queue: string; parking: string; text: string } {
  // This checks all but the payload, which serializing checks.
  const { queue } = toNewCommand(id, { ...command, payload: null });
  const parking = command.parking ?? '';
  if (typeof parking !== 'string') throw invalidOption('parking', 'text', parking);
  return { queue, parking, text: serializeCommand(command) };
}

type CorruptionListener = (error: CorruptCommandError) => void;

/** Reports each corrupt row once, though every read meets it. `place` names the database in the default warning. */
export function corruptionReporter(place: string, onCorrupt: CorruptionListener | undefined): CorruptionListener {
  checkTypes('function', { onCorrupt });
  const reported = new Set<string>();
  return (error) => {
    if (reported.has(error.id)) return;
    reported.add(error.id);
    if (onCorrupt) onCorrupt(error);
    else warn(error.code, `${error.message}. It stays in ${place}`);
  };
}

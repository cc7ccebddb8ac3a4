import type { BusInternals } from '../bus/internals.js';
import type { CommandPolicy } from '../command/definition.js';
import { StorageError } from '../errors.js';
import { checkName } from '../limits.js';
import { type LookupOptions, toTarget } from '../results/target.js';
import { NOTIFICATIONS_KEPT } from '../storage/journal.js';
import { escapeName } from './step-record.js';
import { STEP_LIMITS } from './steps.js';

const NOTIFY = { name: 'notify', options: ['queue'] };

export async function notify(
  { config: bus, dispatcher }: BusInternals,
  definition: { readonly policy: CommandPolicy },
  id: string,
  { topic, value }: { readonly topic: string; readonly value: unknown },
  options: LookupOptions = {},
): Promise<boolean> {
  const { repository, queue, name } = toTarget(bus, NOTIFY, definition, id, options);
  const escaped = escapeName(checkName('topic', topic));
  const text = bus.codec.encode(value, name, 'notification', STEP_LIMITS.valueBytes);
  const caughtUp = dispatcher.catchUp(queue);
  if (caughtUp) await caughtUp;
  const answer = await repository.journals.notify(queue, { id, name }, escaped, text);
  if (answer !== 'full') return answer === 'stored';
  const message = `"${name}" (id ${id}) already has ${NOTIFICATIONS_KEPT} notifications that no step has taken`;
  throw new StorageError('KEELQ_OVERLOADED', message);
}

import type { BusConfig } from '../bus/config.js';
import type { CommandDefinition } from '../command/definition.js';
import { StorageError } from '../errors.js';
import { checkId, checkKnown, checkName, checkQueue, invalidOption } from '../limits.js';
import { NOTIFICATIONS_KEPT } from '../storage/journal.js';
import { requireQueueRepository } from '../storage/repository.js';
import { escapeName } from './step-record.js';
import { STEP_LIMITS } from './steps.js';

export interface NotifyOptions {
  /** For a command that was dispatched to another queue than its definition's. */
  readonly queue?: string;
}

export type Notify = (
  definition: Pick<CommandDefinition, 'policy'>,
  id: string,
  topic: string,
  value?: unknown,
  options?: NotifyOptions,
) => Promise<boolean>;

export function notifyThrough(bus: BusConfig): Notify {
  return async (definition, id, topic, value, options = {}) => {
    const { journals } = requireQueueRepository(bus.repository, 'notify');
    if (!definition?.policy) throw invalidOption('The command to notify', 'what defineCommand returns', definition);
    checkKnown('notify', options, ['queue']);
    const { name } = definition.policy;
    const queue = checkQueue(options.queue ?? definition.policy.queue);
    const command = { id: checkId('id', id), name };
    const escaped = escapeName(checkName('topic', topic));
    const text = bus.codec.encode(value, name, 'notification', STEP_LIMITS.valueBytes);
    const answer = await journals.notify(queue, command, escaped, text);
    if (answer !== 'full') return answer === 'stored';
    const message = `"${name}" ${id} already has ${NOTIFICATIONS_KEPT} notifications that no step has taken`;
    throw new StorageError('KEELQ_OVERLOADED', message);
  };
}

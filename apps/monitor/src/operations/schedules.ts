import { createCommandBus, type QueueRepository, type ScheduleStatus, type Schedules } from '@keelq/core';
import { checkName, misuse } from '@keelq/core/storage';

export const SCHEDULE_ACTIONS = ['pause', 'resume', 'trigger', 'remove'] as const;
export type ScheduleAction = (typeof SCHEDULE_ACTIONS)[number];

/** Without its payload, which a list has no room for and `redact` has not seen. */
export type ListedSchedule = Omit<ScheduleStatus, 'payload'>;

export interface SchedulePage {
  readonly schedules: readonly ListedSchedule[];
  readonly total: number;
  readonly cursor: string | undefined;
}

interface ScheduleQuery {
  /** Default: every queue. */
  readonly queue?: string;
  /** Only the schedules with exactly this name. */
  readonly name?: string;
  readonly limit?: number;
  readonly cursor?: string;
}

export interface ScheduleOutcome {
  readonly action: ScheduleAction;
  readonly name: string;
  readonly queue: string;
  /** The command that a trigger dispatched. */
  readonly id?: string;
  /** What happened, in words. */
  readonly message: string;
}

const DONE = { pause: 'Paused', resume: 'Resumed', trigger: 'Triggered', remove: 'Removed' };

function schedulesOf(repository: QueueRepository): Schedules {
  return createCommandBus({ repository }).schedules;
}

async function findNamed(
  repository: QueueRepository,
  name: string,
  only: string | undefined,
): Promise<ScheduleStatus[]> {
  const schedules = schedulesOf(repository);
  const queues = only === undefined ? await repository.inspector.queues() : [only];
  const answers = await Promise.all(queues.map((queue) => schedules.get(checkName('The name', name), { queue })));
  return answers.filter((answer) => answer !== undefined);
}

export async function listSchedules(
  repository: QueueRepository,
  { name, ...query }: ScheduleQuery,
): Promise<SchedulePage> {
  const named = name === undefined ? undefined : await findNamed(repository, name, query.queue);
  const page = named
    ? { schedules: named, total: named.length, cursor: undefined }
    : await schedulesOf(repository).list(query);
  return { ...page, schedules: page.schedules.map(({ payload: _payload, ...listed }) => listed) };
}

/** Without a queue, the name must be in only one. */
export async function changeSchedule(
  repository: QueueRepository,
  action: ScheduleAction,
  name: string,
  only: string | undefined,
): Promise<ScheduleOutcome> {
  const named = await findNamed(repository, name, only);
  // As in `bus.schedules`, only `remove` may mean the dormant one that a move to another queue has left.
  const live = action === 'remove' ? [] : named.filter(({ dormant }) => !dormant);
  const queues = (live.length > 0 ? live : named).map(({ queue }) => queue);
  if (queues.length > 1)
    throw misuse(`The schedule "${name}" is in several queues (${queues.join(', ')}). Choose one with --queue`);
  const [queue] = queues;
  const result = queue !== undefined && (await schedulesOf(repository)[action](name, { queue }));
  if (queue === undefined || !result) throw misuse(`There is no schedule "${name}"`);
  const outcome = { action, name, queue, message: `${DONE[action]} the schedule "${name}"` };
  if (result === true) return outcome;
  if (result.duplicate) throw misuse(`Nothing was dispatched, because an earlier tick of "${name}" is unfinished`);
  return { ...outcome, id: result.id };
}

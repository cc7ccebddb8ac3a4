import {
  type ChildStatus,
  type CommandDetail,
  describeSteps,
  listChildren,
  type QueueRepository,
  type StepStatus,
} from '@keelq/core';
import { decodePayload } from '@keelq/core/storage';

/** A step may have a million children, and a command a thousand steps. */
const LINKED = { steps: 20, children: 20 };

export interface StepReport extends StepStatus {
  /** Of the first page of its children, those that have not succeeded come first. Only the latest steps have any. */
  readonly someChildren: readonly ChildStatus[];
}

export async function readSteps(
  repository: QueueRepository,
  { queue, id, journaled }: CommandDetail,
): Promise<StepReport[]> {
  if (!journaled) return [];
  const steps = await describeSteps(repository, queue, id, { decode: decodePayload });
  const linked = steps.filter(({ children }) => children).slice(-LINKED.steps);
  const readOne = async (step: StepStatus): Promise<StepReport> => {
    const { children = [] } = linked.includes(step) ? await listChildren(repository, queue, id, step.name) : {};
    const ordered = children.toSorted((a, b) => Number(a.state === 'succeeded') - Number(b.state === 'succeeded'));
    return { ...step, someChildren: ordered.slice(0, LINKED.children) };
  };
  return Promise.all(steps.map(readOne));
}

import type { Inspector, QueueStatus } from '@keelq/core';

/** Of the given queues, or of all. */
export async function statusesOf(inspector: Inspector, queues?: readonly string[]): Promise<QueueStatus[]> {
  return Promise.all((queues ?? (await inspector.queues())).map((queue) => inspector.status(queue)));
}

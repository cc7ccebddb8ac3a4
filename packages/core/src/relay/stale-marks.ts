// A relay that dies after deleting rows, and before the queue has forgotten their marks, leaves those marks behind.
// Every relay therefore compares the marks with the rows from time to time.
import { LIMITS } from '../limits.js';
import type { RelayRow, RelaySource } from '../storage/relay-source.js';
import type { QueueRepository } from '../storage/repository.js';
import { redeem } from './ticket.js';

/** Late enough to cost a short script nothing, and soon enough to clear up after a process that was restarted. */
const FIRST_SWEEP_MS = 5000;
const SWEEP_EVERY_MS = 60_000;
/** A queue with more rows than this is left for a later sweep, when its backlog has been worked off. */
const ROWS_COMPARED = { count: 4 * LIMITS.batchCount, bytes: 4 * LIMITS.batchBytes, skip: [] };

/** Sweeps until the repository is closed. What a failure leaves undone is done the next time. */
export function keepSweepingMarks(repository: QueueRepository, source: RelaySource, delayMs = FIRST_SWEEP_MS): void {
  setTimeout(async () => {
    if (repository.writer.closed) return;
    await sweepMarks(repository, source).catch(() => {});
    keepSweepingMarks(repository, source, SWEEP_EVERY_MS);
  }, delayMs).unref();
}

export async function sweepMarks(repository: QueueRepository, source: RelaySource): Promise<void> {
  const name = await source.name();
  // Without a name, a mark that has no row here may belong to a row of another database.
  if (name === undefined) return;
  for (const queue of await repository.inspector.queues()) {
    await sweepQueue(repository, queue, source, name).catch(() => {});
  }
}

async function sweepQueue({ relay }: QueueRepository, queue: string, source: RelaySource, name: string): Promise<void> {
  for await (const marks of relay.marks(queue, name)) {
    if (marks.length === 0) continue;
    // The rows are read after the marks. A row exists before its mark does, so one that is absent now was deleted.
    const { rows, more } = await source.read(queue, ROWS_COMPARED);
    if (more) return;
    const live = new Set(rows.map(markOf));
    const stale = marks.filter((mark) => !live.has(mark));
    while (stale.length > 0) await relay.forget(queue, name, stale.splice(0, LIMITS.batchCount));
  }
}

function markOf(row: RelayRow): string | undefined {
  try {
    return redeem(row, true).command.mark;
  } catch {
    return undefined;
  }
}

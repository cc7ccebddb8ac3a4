import type { CommandDetail, Inspector } from '@keelq/core';

/** An id that names no command, or more than one. */
export class LookupError extends Error {
  /** The queues that have the id. */
  readonly queues: readonly string[];

  constructor(id: string, queues: readonly string[]) {
    super(
      queues.length === 0
        ? `No command has the id "${id}". One that succeeded or was deleted leaves no record`
        : `The id "${id}" is in several queues (${queues.join(', ')}). Choose one with --queue`,
    );
    this.queues = queues;
  }
}

/**
 * An id is unique within a queue only, so a verb never picks between two commands that share one. An id may hold
 * any text, so the white space that comes with a paste or a file's line is dropped only if nothing has it.
 */
export async function findCommand(inspector: Inspector, queues: readonly string[], id: string): Promise<CommandDetail> {
  const answers = await Promise.all(queues.map((queue) => inspector.find(queue, id)));
  const found = answers.filter((answer) => answer !== undefined);
  if (found.length === 1) return found[0] as CommandDetail;
  if (found.length === 0 && id !== id.trim()) return findCommand(inspector, queues, id.trim());
  throw new LookupError(
    id,
    found.map(({ queue }) => queue),
  );
}

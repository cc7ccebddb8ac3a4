import type { CommandDetail, FindOptions, Inspector } from '@keelq/core';

/** An id that names no command, or more than one. */
export class LookupError extends Error {
  /** The queues that have the id. */
  readonly queues: readonly string[];

  constructor(id: string, queues: readonly string[]) {
    super(
      queues.length === 0
        ? `No command has the id "${id}". One that has succeeded leaves a record only under keepCompleted`
        : `The id "${id}" is in several queues (${queues.join(', ')}). Choose one with --queue`,
    );
    this.queues = queues;
  }
}

/** An id may hold any text, so the white space that comes with a paste or a file's line is dropped only if nothing has it. */
export async function findEverywhere(
  inspector: Inspector,
  queues: readonly string[],
  id: string,
  options?: FindOptions,
): Promise<CommandDetail[]> {
  const answers = await Promise.all(queues.map((queue) => inspector.find(queue, id, options)));
  const found = answers.filter((answer) => answer !== undefined);
  return found.length === 0 && id !== id.trim() ? findEverywhere(inspector, queues, id.trim(), options) : found;
}

/** An id is unique within a queue only, so a verb never picks between two commands that share one. */
export async function findCommand(
  inspector: Inspector,
  queues: readonly string[],
  id: string,
  options?: FindOptions,
): Promise<CommandDetail> {
  const found = await findEverywhere(inspector, queues, id, options);
  if (found.length === 1) return found[0] as CommandDetail;
  throw new LookupError(
    found[0]?.id ?? id.trim(),
    found.map(({ queue }) => queue),
  );
}

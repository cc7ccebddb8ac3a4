import { COMMAND_STATES, type CommandState, type Inspector, type QueueStatus } from '@keelq/core';

const LISTS_TRIED = 10;

interface Sighting {
  readonly name: string;
  readonly queue: string;
  readonly state: CommandState;
}

/** The list that the reader has open, which is tried first. */
export type Near = Readonly<{ queue?: string; state?: string }>;

/** The name in use that the text stands for, in any letter case, whole or in part; else the text itself. */
export async function guessName(
  inspector: Inspector,
  statuses: readonly QueueStatus[],
  typed: string,
  near: Near = {},
): Promise<{ name: string; seen: Omit<Sighting, 'name'> | undefined }> {
  const sightings = await sample(inspector, statuses, near);
  const declared = statuses.flatMap(({ workers, unhandled }) => [...workers.flatMap((w) => w.handles), ...unhandled]);
  const name = closest(typed, [...new Set([...sightings.map((one) => one.name), ...declared])]);
  const seen = sightings.find((one) => one.name === name);
  return { name, seen: seen && { queue: seen.queue, state: seen.state } };
}

/** Names are not indexed, so this looks at the heads of a few lists, and at the groups of failures. */
async function sample(inspector: Inspector, statuses: readonly QueueStatus[], near: Near): Promise<Sighting[]> {
  const nearness = ({ queue, state }: Near): number => 2 * Number(queue === near.queue) + Number(state === near.state);
  const lists = statuses
    .flatMap(({ queue, counts }) => COMMAND_STATES.filter((state) => counts[state]).map((state) => ({ queue, state })))
    .sort((a, b) => nearness(b) - nearness(a))
    .slice(0, LISTS_TRIED);
  const heads = lists.map(async (list) => {
    const named =
      list.state === 'failed' ? await inspector.failureGroups(list.queue) : (await inspector.list(list)).commands;
    return named.map(({ name }) => ({ ...list, name }));
  });
  return (await Promise.all(heads)).flat();
}

function closest(typed: string, names: readonly string[]): string {
  if (names.includes(typed)) return typed;
  const similar = names.filter((name) => name.toLowerCase().includes(typed.toLowerCase()));
  return similar.find((name) => name.length === typed.length) ?? similar[0] ?? typed;
}

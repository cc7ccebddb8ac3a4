import type { Handler } from '@keelq/core';
import { messageOf, type PayloadCodec, validate } from '@keelq/core/storage';
import type { Arrival } from './convert.js';

/** Some programs give each job a name of its own, so the list needs an end. */
const GROUPS_LISTED = 20;

/** The commands of one name and queue that would not run for one cause. */
export interface ObstacleGroup {
  readonly cause: 'noHandler' | 'invalid';
  readonly name: string;
  readonly queue: string;
  readonly count: number;
  /** The first of them, and what is wrong with it. */
  readonly id: string;
  readonly reason: string;
}

/** Of the commands that a dry run counts as moved, those that the handlers would not run. */
export interface WouldNotRun {
  /** No handler has the command's name and queue. */
  readonly noHandler: number;
  /** The handler's schema refuses the payload. */
  readonly invalid: number;
  /** The first 20 groups. */
  readonly groups: readonly ObstacleGroup[];
}

/** Does for a dry run what a worker does before it calls a handler: finds the handler, and checks the payload. */
export class Rehearsal {
  readonly #policies: ReadonlyMap<string, Handler['policy']>;
  readonly #codec: PayloadCodec;
  readonly #counts = { noHandler: 0, invalid: 0 };
  readonly #groups = new Map<string, ObstacleGroup>();

  constructor(handlers: readonly Handler[], codec: PayloadCodec) {
    this.#codec = codec;
    this.#policies = new Map(handlers.map(({ policy }) => [keyOf(policy.queue, policy.name), policy]));
  }

  async check({ id, queue, command }: Arrival): Promise<void> {
    if (command === undefined) return;
    const { name, payload } = command;
    const policy = this.#policies.get(keyOf(queue, name));
    if (policy === undefined) {
      this.#add({ cause: 'noHandler', name, queue, id, reason: `Queue "${queue}" has no handler for "${name}"` });
      return;
    }
    try {
      await validate(policy, this.#codec.decode(payload));
    } catch (error) {
      this.#add({ cause: 'invalid', name, queue, id, reason: messageOf(error) });
    }
  }

  report(): WouldNotRun {
    return { ...this.#counts, groups: [...this.#groups.values()] };
  }

  #add(obstacle: Omit<ObstacleGroup, 'count'>): void {
    this.#counts[obstacle.cause] += 1;
    // A name in a queue either has a handler or has none, so the cause need not be part of the key.
    const key = keyOf(obstacle.queue, obstacle.name);
    const group = this.#groups.get(key);
    if (group) this.#groups.set(key, { ...group, count: group.count + 1 });
    else if (this.#groups.size < GROUPS_LISTED) this.#groups.set(key, { ...obstacle, count: 1 });
  }
}

function keyOf(queue: string, name: string): string {
  return JSON.stringify([queue, name]);
}

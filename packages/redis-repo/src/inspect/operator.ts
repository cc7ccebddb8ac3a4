import { setTimeout as sleep } from 'node:timers/promises';
import type { Expectation, Limits, OperatorAction, StoredError } from '@keelq/core';
import { couldBeId } from '@keelq/core/storage';
import type { WriteTokens } from '../dispatch/write-tokens.js';
import { encodeError } from '../format/record.js';
import { Script } from '../lua/script.js';
import type { Courier } from '../steps/courier.js';
import type { Connection } from '../transport/connection.js';

const OPERATE = new Script('operate');
const CONFIGURE = new Script('configure');
const TIDY = new Script('tidy');

const IDS_AT_ONCE = 100;
/** Enough to cancel a few thousand children before the call returns. The queue's workers do the rest. */
const TIDY_STEPS = 20;
/** A busy queue's mail may never run out. */
const MAIL_WITHIN_MS = 1000;

interface ActionDetails extends Expectation {
  /** For `fail`. */
  readonly error?: StoredError;
  /** For `withdraw`. */
  readonly storedAt?: number;
}

type Action = OperatorAction | 'done' | 'fail' | 'withdraw';

/** Changes that override workers. Each carries a write token: a repeated `retry` could otherwise run a command twice. */
export class Operator {
  readonly #connection: Connection;
  readonly #tokens: WriteTokens;
  readonly #courier: Courier;

  constructor(connection: Connection, tokens: WriteTokens, courier: Courier) {
    this.#connection = connection;
    this.#tokens = tokens;
    this.#courier = courier;
  }

  /** Resolves with how many commands changed. */
  async apply(action: Action, queue: string, given: readonly string[], details: ActionDetails = {}): Promise<number> {
    const ids = [...new Set(given)].filter(couldBeId);
    // Removing a command unblocks the next under its key, which a worker could take before a later step removes it.
    const blockedFirst = ids.length > 1 && (action === 'cancel' || action === 'delete') && details.state === undefined;
    const blocked = blockedFirst
      ? await this.#applyInSteps(action, queue, ids, { ...details, state: 'blocked' })
      : undefined;
    const left = blocked ? ids.filter((id) => !blocked.has(id)) : ids;
    return (blocked?.size ?? 0) + (await this.#applyInSteps(action, queue, left, details)).size;
  }

  /** Resolves with the ids that it changed. */
  async #applyInSteps(
    action: Action,
    queue: string,
    ids: readonly string[],
    details: ActionDetails,
  ): Promise<Set<string>> {
    const { state, name, storedAt } = details;
    const [group, error] = encodeError(details.error);
    const changed = new Set<string>();
    let untidy = false;
    for (let next = 0; next < ids.length; ) {
      const page = ids.slice(next, next + IDS_AT_ONCE);
      const request = { action, ids: page, state, name, storedAt, failure: { group, error } };
      const reply = await this.#tokens.run(this.#connection.open(), OPERATE, queue, ['', '', JSON.stringify(request)]);
      const [marks = '', needsTidying] = (reply as string).split(' ');
      for (const [index, mark] of [...marks].entries()) if (mark === '1') changed.add(page[index] as string);
      next += marks.length;
      untidy ||= needsTidying === '1';
    }
    if (untidy) await this.#tidy(queue);
    return changed;
  }

  /** Passes the change on to children and parents. It is stored, so if this fails a worker does it. */
  async #tidy(queue: string): Promise<void> {
    const redis = await this.#connection.open();
    for (let step = 0; step < TIDY_STEPS && (await redis.run(TIDY, queue, []).catch(() => 0)) === 1; step++);
    await Promise.race([this.#courier.carry(queue), sleep(MAIL_WITHIN_MS, undefined, { ref: false })]);
  }

  /** With neither `paused` nor `limits`, it undoes the limits. */
  async configure(queue: string, change: { tenant?: string; paused?: boolean; limits?: Limits }): Promise<void> {
    const request = JSON.stringify({ ...change, limits: change.limits && JSON.stringify(change.limits) });
    await this.#tokens.run(this.#connection.prepare(queue), CONFIGURE, queue, ['', '', request]);
  }
}

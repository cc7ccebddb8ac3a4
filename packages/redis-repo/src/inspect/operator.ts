import type { OperatorAction } from '@keelq/core';
import { couldBeId } from '@keelq/core/storage';
import type { WriteTokens } from '../dispatch/write-tokens.js';
import { OPERATE, OPERATE_IDS, SET_PAUSED } from '../scripts/operate.js';
import type { Connection } from '../transport/connection.js';

/** Changes that override workers. Each carries a receipt: a repeated `retry` could otherwise run a command twice. */
export class Operator {
  readonly #connection: Connection;
  readonly #receipts: WriteTokens;

  constructor(connection: Connection, receipts: WriteTokens) {
    this.#connection = connection;
    this.#receipts = receipts;
  }

  /** Resolves with how many commands changed. `OPERATE` says what the details are. */
  async apply(
    action: OperatorAction | 'done' | 'fail' | 'withdraw',
    queue: string,
    given: readonly string[],
    details: readonly [string, string] = ['', ''],
  ): Promise<number> {
    // `running` and `stale` keep bookkeeping under the empty id.
    const ids = [...new Set(given)].filter(couldBeId);
    let changed = 0;
    for (let next = 0; next < ids.length; ) {
      const args = ['', '', action, ...details, ...ids.slice(next, next + OPERATE_IDS)];
      const reply = (await this.#receipts.run(this.#connection.open(), OPERATE, queue, args)) as string;
      const [through, count] = reply.split(' ').map(Number) as [number, number];
      next += through;
      changed += count;
    }
    return changed;
  }

  async setPaused(queue: string, paused: boolean): Promise<void> {
    await this.#receipts.run(this.#connection.prepare(queue), SET_PAUSED, queue, ['', '', paused ? '1' : '0']);
  }
}

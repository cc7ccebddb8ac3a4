import { setTimeout as sleep } from 'node:timers/promises';
import type { CollectRequest, CommandResult, ResultSource } from '@keelq/core/storage';
import { COLLECT, decodeResults } from './scripts/collect.js';
import type { Connection } from './transport/connection.js';
import type { OwnScriptClient, ScriptClient } from './transport/script-client.js';

const MAX_IDLE_CONNECTIONS = 4;

export class RedisResults implements ResultSource {
  readonly #connection: Connection;
  /** Connections that may block. Each call has one to itself. */
  readonly #idle: OwnScriptClient[] = [];

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async collect(request: CollectRequest): Promise<Map<string, CommandResult>> {
    const main = await this.#connection.open();
    const side = this.#idle.pop() ?? this.#connection.side(main);
    try {
      return await collectOn(await side.open(), request);
    } finally {
      if (this.#idle.length < MAX_IDLE_CONNECTIONS) this.#idle.push(side);
      else void this.#connection.release(side);
    }
  }
}

async function collectOn(
  link: ScriptClient,
  { queue, inbox, waitMs, check, forget }: CollectRequest,
): Promise<Map<string, CommandResult>> {
  const key = link.keys(queue).inbox + inbox;
  // Moving an entry onto itself waits for one without taking it. A full server refuses that, and then a timer paces us.
  const waited =
    waitMs > 0 && link.read(['BLMOVE', key, key, 'LEFT', 'LEFT', `${waitMs / 1000}`]).catch(() => sleep(waitMs / 2));
  const collected = link.run(COLLECT, queue, [`${forget.length}`, ...forget, ...check], { moreKeys: [key] });
  const [reply] = await Promise.all([collected, waited]);
  return decodeResults(reply);
}

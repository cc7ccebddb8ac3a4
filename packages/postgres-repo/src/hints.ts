// A process that does not relay tells those that do when it has written rows, so that they need not poll quickly all
// the time. It sends a NOTIFY on a connection of its own: inside the application's transaction, that would take a lock
// over the whole server at commit. A hint only shortens a wait, so every failure here is ignored.
import pg from 'pg';
import type { Database } from './database.js';

const CHANNEL = 'keelq';
/** A relay polls at least this often for a moment after each hint, so more hints would add nothing. */
const HINT_EVERY_MS = 25;
const RECONNECT_MS = 2000;

export class Hints {
  readonly #database: Database;
  readonly #listeners = new Set<() => void>();
  #client: pg.Client | undefined;
  #timer: NodeJS.Timeout | undefined;
  #nextHintAt = 0;

  constructor(database: Database) {
    this.#database = database;
  }

  send(): void {
    if (performance.now() < this.#nextHintAt) return;
    this.#nextHintAt = Number.POSITIVE_INFINITY;
    void this.#database
      .query('SELECT pg_notify($1, $2)', [CHANNEL, this.#database.table.stem])
      .catch(() => {})
      .then(() => {
        this.#nextHintAt = performance.now() + HINT_EVERY_MS;
      });
  }

  listen(listener: () => void): () => void {
    if (this.#listeners.add(listener).size === 1) this.#start();
    return () => {
      if (this.#listeners.delete(listener) && this.#listeners.size === 0) this.stop();
    };
  }

  stop(): void {
    clearTimeout(this.#timer);
    void this.#client?.end().catch(() => {});
    this.#client = undefined;
  }

  /** Making a client throws on bad settings, such as a missing certificate file. The relay's own queries report those. */
  #start(): void {
    this.#connect().catch(() => {});
  }

  /** The connection is not taken from the pool, which could then never be ended. */
  async #connect(): Promise<void> {
    if (this.#database.closed) return;
    const client = new pg.Client(this.#database.pool.options) as pg.Client & { processID: number; unref(): void };
    this.#client = client;
    const reconnect = (): void => {
      if (this.#client !== client) return;
      this.stop();
      this.#timer = setTimeout(() => this.#start(), RECONNECT_MS).unref();
    };
    client.on('error', reconnect).on('notification', ({ payload }) => {
      if (payload === this.#database.table.stem) for (const listener of this.#listeners) listener();
    });
    try {
      client.unref();
      await client.connect();
      // A pooler gives its clients process ids of its own. Behind one, LISTEN would stick to a session that others use.
      const { rows } = await client.query('SELECT pg_backend_pid() AS pid');
      if (Number(rows[0].pid) === client.processID) await client.query(`LISTEN ${CHANNEL}`);
      else if (this.#client === client) this.stop();
    } catch {
      reconnect();
    }
  }
}

import { Script } from '../lua/script.js';
import type { Connection } from '../transport/connection.js';

const READ_MAIL = new Script('readMail');
const DELIVER_MAIL = new Script('deliverMail');

const POSITION_LENGTH = 16;

/**
 * Carries a queue's letters to other queues (see mail.lua). It needs no lock and keeps no state: a letter is removed
 * only after it has been delivered, and its receiver ignores one that it has had.
 */
export class Courier {
  readonly #connection: Connection;
  readonly #rounds = new Map<string, Promise<void>>();
  /** Queues that were said to have mail after the latest look at it began. */
  readonly #askedAgain = new Set<string>();

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** Never rejects. Letters that cannot be delivered stay, and the next exchange says so again. */
  carry(queue: string): Promise<void> {
    this.#askedAgain.add(queue);
    const round =
      this.#rounds.get(queue) ??
      this.#carryAll(queue)
        .catch(() => {})
        .finally(() => this.#rounds.delete(queue));
    this.#rounds.set(queue, round);
    return round;
  }

  async finished(queue: string): Promise<void> {
    await this.#rounds.get(queue);
  }

  async #carryAll(queue: string): Promise<void> {
    const redis = await this.#connection.open();
    const refusing = new Set<string>();
    for (let delivered: [target: string, position: string][] = []; ; ) {
      this.#askedAgain.delete(queue);
      const letters = (await redis.run(READ_MAIL, queue, [JSON.stringify(Object.fromEntries(delivered))])) as string[];
      const bundles = [...byTarget(letters)].filter(([target]) => !refusing.has(target));
      if (bundles.length === 0 && (refusing.size > 0 || !this.#askedAgain.has(queue))) return;
      delivered = [];
      // A queue that cannot be reached holds up no other.
      const deliveries = bundles.map(([target, bundle]) =>
        this.#deliver(queue, target, bundle).then(
          () => delivered.push([target, (bundle.at(-1) as string).slice(0, POSITION_LENGTH)]),
          () => refusing.add(target),
        ),
      );
      await Promise.all(deliveries);
    }
  }

  async #deliver(sender: string, target: string, letters: readonly string[]): Promise<void> {
    const redis = this.#connection.preparedClient(target) ?? (await this.#connection.prepare(target));
    // The receiver may have no worker to send its answers.
    if ((await redis.run(DELIVER_MAIL, target, [sender, ...letters])) === 1) void this.carry(target);
  }
}

function byTarget(letters: readonly string[]): Map<string, string[]> {
  const bundles = new Map<string, string[]>();
  for (const letter of letters) {
    const tab = letter.indexOf('\t');
    const bundle = bundles.get(letter.slice(0, tab)) ?? [];
    bundles.set(letter.slice(0, tab), bundle);
    bundle.push(letter.slice(tab + 1));
  }
  return bundles;
}

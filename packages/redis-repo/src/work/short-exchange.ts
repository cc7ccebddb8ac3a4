// Decides which of a queue's exchanges are first tried with exchangePlain.lua. That script checks for itself whether it
// can do an exchange, so a wrong guess here costs a round trip and nothing else.
import type { ExchangeRequest } from '@keelq/core/storage';
import { Script } from '../lua/script.js';
import type { ScriptClient } from '../transport/script-client.js';

export const EXCHANGE_PLAIN = new Script('exchangePlain', {}, { eager: true });

/** The most exchanges that go straight to the general script after the short one has declined. */
const LONGEST_DETOUR = 64;
/** It takes about this many short exchanges to make up for the round trip that one refusal wastes. */
const REFUSAL_COST = 16;

export class ShortExchange {
  /** Whether the last reply, of either script, said that more commands are ready. */
  backlog = false;
  /** How many exchanges skip the short script after its next refusal. Refusals raise it, and successes wear it down. */
  #detour = 0;
  #detourLeft = 0;

  /** Resolves with the reply, or with undefined if the general script has to make this exchange. */
  async attempt(redis: ScriptClient, request: ExchangeRequest, args: readonly (string | Buffer)[]): Promise<unknown> {
    if (!this.#looksPlain(request)) return undefined;
    if (this.#detourLeft > 0) {
      this.#detourLeft -= 1;
      return undefined;
    }
    const reply = await redis.run(EXCHANGE_PLAIN, request.queue, args);
    if (reply !== 'declined') {
      this.#detour = Math.max(0, this.#detour - 1);
      return reply;
    }
    this.#detourLeft = this.#detour;
    this.#detour = Math.min(LONGEST_DETOUR, 2 * this.#detour + REFUSAL_COST);
    return undefined;
  }

  /** An exchange with no success to record and no backlog to claim from is for a wake-up or a due time. */
  #looksPlain({ settlements, report, suspects, only }: ExchangeRequest): boolean {
    if (report || suspects || only !== undefined) return false;
    return settlements.length > 0 ? settlements.every(({ kind }) => kind === 'done') : this.backlog;
  }
}

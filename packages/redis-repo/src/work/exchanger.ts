import type { ExchangeReply, ExchangeRequest } from '@keelq/core/storage';
import { LARGE_BYTES } from '../lua/records.js';
import { decodeExchange, EXCHANGE, exchangeCall, type RawExchange, toReply } from '../scripts/exchange.js';
import type { ScriptClient } from '../transport/script-client.js';
import { Turns } from '../turns.js';

/** A reply with this many commands keeps Node busy for longer than a round trip takes. */
const BIG_REPLY = 100;
/** Lua takes about 10 ms for each MiB of records that it reads and joins. */
const REPLY_BYTES = 512 * 1024;
/** So many fit in a reply even if each is as big as a record that the script reads can be. */
const ALWAYS_FIT = REPLY_BYTES / LARGE_BYTES;

/** Makes one queue's exchanges for a session, and reads the large records that the script leaves out. */
export class Exchanger {
  /** These also keep replies in order while one waits for its records. */
  readonly #turns = new Turns();
  /** The most to claim at once, going by the size of the last records. */
  #most = ALWAYS_FIT;

  async exchange(link: ScriptClient, request: ExchangeRequest, limits: string): Promise<ExchangeReply | undefined> {
    const { queue, lease } = request;
    const { args, inboxes } = exchangeCall(request, limits, this.#most);
    const moreKeys = inboxes.map((inbox) => link.keys(queue).inbox + inbox);
    const send = (): Promise<unknown> => link.run(EXCHANGE, queue, args, { moreKeys });
    let raw = decodeExchange(await send(), lease);
    if (raw?.bytes) this.#most = Math.max(ALWAYS_FIT, Math.floor((REPLY_BYTES * raw.ids.length) / raw.bytes));
    if (raw && (raw.ids.length >= BIG_REPLY || raw.records.includes('') || this.#turns.taken)) {
      const whole = readLarge(link, request, raw);
      await this.#turns.take(whole);
      if (!(await whole)) raw = decodeExchange(await send(), lease);
    }
    return raw && toReply(raw);
  }
}

/** Fills in the records. Resolves with false if one has changed hands since the claim, which a repeat sorts out. */
async function readLarge(
  link: ScriptClient,
  { queue, lease }: ExchangeRequest,
  { ids, records }: RawExchange,
): Promise<boolean> {
  const places = records.flatMap((record, index) => (record === '' ? index : []));
  if (places.length === 0) return true;
  const { pending, running } = link.keys(queue);
  const large = places.map((index) => ids[index] as string);
  const read = (key: string): Promise<(string | null)[]> =>
    link.read(['HMGET', key, ...large]) as Promise<(string | null)[]>;
  const [values, owners] = await Promise.all([read(pending), read(running)]);
  for (const [at, index] of places.entries()) records[index] = values[at] ?? '';
  return !values.includes(null) && owners.every((owner) => owner === lease);
}

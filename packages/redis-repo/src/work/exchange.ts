// The call of exchange.lua and its reply, and the message of a handoff.
import type { ExchangeReply, ExchangeRequest, Handoff, Settlement } from '@keelq/core/storage';
import { CONSTANTS } from '../format/constants.js';
import { admissionOptions } from '../format/new-commands.js';
import { decodeRecord, encodeBody, encodeError } from '../format/record.js';
import { Script } from '../lua/script.js';
import { inPieces } from '../transport/argument-limit.js';
import type { ScriptClient } from '../transport/script-client.js';
import { ShortExchange } from './short-exchange.js';

const EXCHANGE = new Script('exchange');

/** Lua takes about 10 ms for each MiB of records that it reads and joins. */
const REPLY_BYTES = 512 * 1024;
/** So many fit in a reply even if each is as big as a record that the script reads can be. */
const ALWAYS_FIT = REPLY_BYTES / CONSTANTS.LARGE_BYTES;

/** What is the same for every exchange of a session. */
export interface ExchangeTerms {
  readonly leaseMs: number;
  readonly channel: string;
  /** The names that the worker handles, with a tab before and after each. */
  readonly names: string;
}

interface Facts extends Partial<Omit<ExchangeReply, 'claimed'>> {
  readonly now: number;
  /** Positions among the claimed. */
  readonly journaled?: readonly number[];
  readonly mail?: true;
  readonly leftWork?: true;
}

export interface RedisExchangeReply extends ExchangeReply {
  /** Whether the queue has letters for others. */
  readonly mail: boolean;
  /** Whether it has ready commands that this worker cannot take, and will be woken for once it can. */
  readonly leftWork: boolean;
}

const NONE: readonly never[] = [];

/** Makes one queue's exchanges. */
export class Exchanger {
  readonly #terms: ExchangeTerms;
  /** The most to claim at once, going by the size of the last records. */
  #most = ALWAYS_FIT;
  readonly #short = new ShortExchange();

  constructor(terms: ExchangeTerms) {
    this.#terms = terms;
  }

  async exchange(redis: ScriptClient, request: ExchangeRequest): Promise<RedisExchangeReply | undefined> {
    const args = this.#argsOf(redis, request);
    const reply = (await this.#short.attempt(redis, request, args)) ?? (await redis.run(EXCHANGE, request.queue, args));
    if (reply === 'lost') return undefined;
    const [factsText = '', idsText = '', joined = ''] = reply as string[];
    const facts: Facts = JSON.parse(factsText);
    this.#short.backlog = facts.more ?? false;
    const ids: string[] = JSON.parse(idsText);
    const texts = ids.length === 0 ? [] : joined.split(`\n${request.lease.slice(-CONSTANTS.BOUNDARY_LENGTH)}`);
    if (ids.length > 0) this.#most = Math.max(ALWAYS_FIT, Math.floor((REPLY_BYTES * ids.length) / (joined.length + 1)));
    const takenAway = texts.includes('') ? await readLarge(redis, request, ids, texts) : NONE;
    const claimed = ids.map((id, index) => decodeRecord(id, texts[index] as string));
    for (const index of facts.journaled ?? NONE) (claimed[index] as (typeof claimed)[number]).journaled = true;
    return {
      now: facts.now,
      nowFraction: facts.nowFraction,
      claimed,
      refused: facts.refused ?? NONE,
      wanted: facts.wanted ?? NONE,
      aborted: takenAway.length > 0 ? [...takenAway, ...(facts.aborted ?? NONE)] : (facts.aborted ?? NONE),
      more: facts.more ?? false,
      offered: facts.offered,
      wakeInMs: facts.wakeInMs,
      limited: facts.limited ?? false,
      followed: facts.followed ?? false,
      schedulesDue: facts.schedulesDue ?? false,
      suspects: facts.suspects,
      mail: facts.mail ?? false,
      leftWork: facts.leftWork ?? false,
    };
  }

  #argsOf(redis: ScriptClient, request: ExchangeRequest): (string | Buffer)[] {
    // Whatever is not taken out here reaches the script under its own name.
    const { queue, settlements, unstarted, ...facts } = request;
    const { leaseMs, channel, names } = this.#terms;
    const count = Math.min(request.count, this.#most);
    const ahead = Math.min(request.ahead, this.#most - count);
    // A cluster sends every message to all its nodes, so there a worker is only woken.
    const offer = request.offer && redis.sharded ? 'wake' : request.offer;
    const done: string[] = [];
    const others: object[] = [];
    for (const settlement of settlements) {
      if (settlement.kind === 'done') done.push(settlement.id);
      else others.push(encodeSettlement(settlement, queue));
    }
    const header = Object.assign(facts, { count, ahead, offer, leaseMs, channel });
    return [
      JSON.stringify(header),
      names,
      JSON.stringify(unstarted),
      JSON.stringify(done),
      ...(others.length > 0 ? inPieces(JSON.stringify(others)) : NONE),
    ];
  }
}

/** Takes only the fields that settle.lua reads, since a worker's settlement also points to its job. */
function encodeSettlement(settlement: Exclude<Settlement, { kind: 'done' }>, queue: string): object {
  const { kind, id } = settlement;
  const [group, error] = 'error' in settlement && settlement.error ? encodeError(settlement.error) : [];
  switch (settlement.kind) {
    case 'succeeded': {
      const { name, createdAt, run, result, keep, withheld } = settlement;
      return { kind, id, name, createdAt, run, result, error, keep, withheld };
    }
    case 'retry': {
      const { delayMs, attempts, run, pause } = settlement;
      return { kind, id, delayMs, attempts, group, error, run, pause };
    }
    case 'failed':
    case 'failing': {
      const { attempts, run, erase } = settlement;
      return { kind, id, attempts, group, error, run, erase, keep: 'keep' in settlement ? settlement.keep : undefined };
    }
    case 'suspend':
      return { kind, id, wakeAt: settlement.wakeAt && Math.ceil(settlement.wakeAt), signals: settlement.signals };
    case 'report':
      return {
        kind,
        id,
        progress: settlement.progress,
        logs: settlement.logs?.map((line) => `${JSON.stringify(line)}\n`).join(''),
      };
    case 'journal': {
      const { put, erase, resetAttempts, spawn } = settlement;
      const children = spawn?.children.map((child) => ({
        id: child.id,
        queue: child.queue,
        remote: child.queue !== queue || undefined,
        body: encodeBody(child, true),
        options: admissionOptions(child, ''),
      }));
      return { kind, id, put, erase, resetAttempts, spawn: spawn && { ...spawn, children } };
    }
    default:
      return { kind, id, group, error };
  }
}

/**
 * Fills in the records that the script left out, which spares Lua from copying them. Resolves with the ids that an
 * operator has taken away since the claim: what is stored under such an id may be a new command.
 */
async function readLarge(
  redis: ScriptClient,
  { queue, lease }: ExchangeRequest,
  ids: readonly string[],
  texts: string[],
): Promise<string[]> {
  const places = texts.flatMap((text, index) => (text === '' ? index : []));
  const large = places.map((index) => ids[index] as string);
  const { pending, running } = redis.keys(queue);
  const read = (key: string): Promise<(string | null)[]> =>
    redis.read(['HMGET', key, ...large]) as Promise<(string | null)[]>;
  const [values, owners] = await Promise.all([read(pending), read(running)]);
  for (const [at, index] of places.entries()) texts[index] = values[at] ?? '';
  return large.filter((_, at) => owners[at] !== lease);
}

/** The first line is the offer, the position, the time and the ids, joined by tabs. Each further line is a record. */
export function decodeHandoff(body: string): Handoff {
  const lines = body.split('\n');
  const [offer, position, now, idsText = ''] = (lines[0] as string).split('\t');
  const commands = (JSON.parse(idsText) as string[]).map((id, index) => decodeRecord(id, lines[index + 1] as string));
  return { offer: Number(offer), position: Number(position), now: Number(now), commands };
}

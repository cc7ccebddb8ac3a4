import type { QueueLimits } from '@keelq/core';
import type { ExchangeReply, ExchangeRequest, Settlement } from '@keelq/core/storage';
import { decodeRecord, encodeError } from '../format/record.js';
import { EVEN_WHEN_FULL, SIGNAL } from '../lua/base.js';
import { CLAIM } from '../lua/claim.js';
import { defineScript, lua } from '../lua/script.js';
import { SETTLE } from '../lua/settle.js';

/** Records are joined by a newline, which only a corrupt one holds, and by this much of the lease's id. */
const BOUNDARY_LENGTH = 8;

/**
 * Settles, then claims. ARGV: lease, slot, sequence, confirmed, count, ahead, limits, only, report, the done ids
 * (JSON), and the other settlements. The inboxes that those name follow the queue's keys.
 *
 * Lists travel as one string each way, which costs both sides less than an element for each command.
 */
export const EXCHANGE = defineScript(lua(EVEN_WHEN_FULL, SIGNAL, SETTLE, CLAIM)`
  local sequence = tonumber(ARGV[3])
  local counter = 'x:' .. lease
  local slot = counter .. ':' .. ARGV[2]
  local notes = call('HMGET', K.notes, counter, slot)
  if not notes[1] then return 'lost' end
  if tonumber(notes[1]) < tonumber(ARGV[4]) then
    -- The server has lost writes, so the worker and the server no longer agree on what the lease holds.
    call('HDEL', K.notes, counter)
    return 'lost'
  end
  local limits = ARGV[7] ~= '' and ARGV[7] or meta[3]
  local limited = limits and 1 or 0

  local function encode(ids)
    return #ids == 0 and '[]' or cjson.encode(ids)
  end

  local function reply(more, wakeInMs, refused, ids, records)
    return { now, more and 1 or 0, wakeInMs or -1, limited, refused, ids, table.concat(records, '\n' .. string.sub(lease, -${BOUNDARY_LENGTH})) }
  end

  -- A repeat gets those of its commands that the lease still holds, large ones included.
  local function repeatReply(receipt)
    local ids, refused = string.match(receipt, '^%d+\t([^\t]*)\t(.*)$')
    local held, records, missing = {}, {}, {}
    for _, id in ipairs(cjson.decode(ids)) do
      local owner, record = call('HGET', K.running, id), call('HGET', K.pending, id)
      if not owner or leaseOf(owner) ~= lease then
        -- The worker will never hear of this claim, so it has nothing to abort.
        call('ZREM', K.aborts, lease .. '\t' .. id)
      elseif record then
        held[#held + 1], records[#records + 1] = id, record
      else
        missing[#missing + 1] = id
      end
    end
    unhold(missing)
    remove(missing)
    commit()
    return reply(true, nil, refused, encode(held), records)
  end

  local last = tonumber(string.match(notes[2] or '0', '^%d+'))
  if last > sequence then return 'lost' end
  if last == sequence then return repeatReply(notes[2]) end

  allAbsent = call('EXISTS', K.delayed, K.ranked, K.suspects, K.stale, K.large, K.routes, K.aborts, K.progress) == 0
  local refused = encode(settle(lease, cjson.decode(ARGV[10]), 11))
  if ARGV[9] ~= '' then addReport(lease, ARGV[9]) end
  local more, wakeInMs, wakeAnother
  if ARGV[8] ~= '' then
    if ARGV[5] ~= '0' then takeOnly(ARGV[8]) end
    hold()
    wakeAnother = ARGV[5] == '0'
  elseif not meta[2] then
    more, wakeInMs, wakeAnother = claim(tonumber(ARGV[5]), tonumber(ARGV[6]), limits)
  end
  if wakeAnother then signal() end
  local ids = encode(claimedIds)
  call('HSET', K.notes, counter, notes[1] + 1, slot, ARGV[3] .. '\t' .. ids .. '\t' .. refused)
  return reply(more, wakeInMs, refused, ids, claimedRecords)
`);

export function encodeLimits(limits: QueueLimits | undefined): string {
  if (limits?.concurrency === undefined && limits?.rate === undefined) return '';
  return `${limits.concurrency ?? 0} ${limits.rate?.max ?? 0} ${limits.rate?.perMs ?? 0}`;
}

/** Claims no more than `most`, whatever the request asks for. */
export function exchangeCall(
  request: ExchangeRequest,
  limits: string,
  most: number,
): { args: string[]; inboxes: string[] } {
  const { lease, slot, sequence, confirmed, only = '', report, settlements } = request;
  const count = Math.min(request.count, most);
  const ahead = Math.min(request.ahead, most - count);
  const tally = report
    ? `${report.running} ${report.succeeded} ${report.retried} ${report.failed} ${report.durationMs.toFixed(3)}`
    : '';
  const done: string[] = [];
  for (const { kind, id } of settlements) if (kind === 'done') done.push(id);
  const args = [
    lease,
    `${slot}`,
    `${sequence}`,
    `${confirmed}`,
    `${count}`,
    `${ahead}`,
    limits,
    only,
    tally,
    JSON.stringify(done),
  ];
  const inboxes: string[] = [];
  if (done.length === settlements.length) return { args, inboxes };
  for (const settlement of settlements) {
    if (settlement.kind === 'done') continue;
    const inbox = 'reply' in settlement ? settlement.reply?.inbox : undefined;
    const position = inbox === undefined ? '' : `${inboxes.indexOf(inbox) + 1 || inboxes.push(inbox)}`;
    args.push(settlement.kind, settlement.id, ...fieldsOf(settlement), position);
  }
  return { args, inboxes };
}

function fieldsOf(settlement: Settlement): [number: string, attempts: string, group: string, text: string] {
  switch (settlement.kind) {
    case 'result':
      return [`${settlement.reply.keepMs}`, '', '', settlement.value];
    case 'progress':
      return ['', '', '', settlement.value];
    case 'release':
      return [`${settlement.crashes}`, '', '', ''];
    case 'retry':
    case 'unhandled':
      return [`${settlement.delayMs}`, `${settlement.attempts}`, ...encodeError(settlement.error)];
    case 'failed':
      return ['', `${settlement.attempts}`, ...encodeError(settlement.error)];
    case 'corrupt':
      return ['', '', ...encodeError(settlement.error)];
    default:
      return ['', '', '', ''];
  }
}

type Reply = [
  now: number,
  more: number,
  wakeInMs: number,
  limited: number,
  refused: string,
  ids: string,
  records: string,
];

/** A reply whose records are still text. An empty one is large, and has yet to be read. */
export interface RawExchange extends Omit<ExchangeReply, 'claimed'> {
  readonly ids: readonly string[];
  readonly records: string[];
  /** About the size of the records. */
  readonly bytes: number;
}

export function decodeExchange(reply: unknown, lease: string): RawExchange | undefined {
  if (reply === 'lost') return undefined;
  const [now, more, wakeInMs, limited, refused, ids, records] = reply as Reply;
  return {
    now,
    ids: JSON.parse(ids),
    records: ids === '[]' ? [] : records.split(`\n${lease.slice(-BOUNDARY_LENGTH)}`),
    bytes: records.length,
    refused: JSON.parse(refused),
    more: more === 1,
    wakeInMs: wakeInMs < 0 ? undefined : wakeInMs,
    limited: limited === 1,
  };
}

export function toReply({ now, ids, records, refused, more, wakeInMs, limited }: RawExchange): ExchangeReply {
  const claimed = ids.map((id, index) => decodeRecord(id, records[index] as string));
  return { now, claimed, refused, more, wakeInMs, limited };
}

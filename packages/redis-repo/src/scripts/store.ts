import { EARLIER_RESULT_KEPT_MS, type NewCommand, type Write } from '@keelq/core/storage';
import { encodeBody } from '../format/record.js';
import { EVEN_WHEN_FULL, SIGNAL } from '../lua/base.js';
import { ADMIT } from '../lua/indexes.js';
import { NOTES, RECEIPT } from '../lua/notes.js';
import { FRESH_HEAD, LARGE_BYTES } from '../lua/records.js';
import { defineScript, lua, type Script } from '../lua/script.js';

/*
 * Both scripts reply with the time and the positions of the duplicates. The first write of each can grow, so a full
 * server refuses a batch whole.
 */

/** ARGV: writer, sequence, then id and body for each command. For commands that use no feature. */
const STORE_PLAIN = defineScript(lua(RECEIPT, SIGNAL, FRESH_HEAD)`
  local args, ids, count = ARGV, {}, 0
  for at = 3, #ARGV, 2 do
    count = count + 1
    ids[count], args[at + 1] = args[at], freshHead .. args[at + 1]
  end
  call('HSET', K.pending, unpack(ARGV, 3))
  -- Whoever left commands in the list has signalled for them.
  if call('RPUSH', K.ready, unpack(ids)) == count then signal() end
  return sign(nowText)
`);

/** ARGV: writer, sequence, then id, body and options (JSON) for each command. */
const STORE = defineScript(lua(RECEIPT, SIGNAL, ADMIT)`
  local function isDuplicate(id, options)
    local fence = options.fence
    if fence and (tonumber(call('HGET', K.notes, 'm:' .. fence.name)) or 0) >= fence.at then return true end
    if not options.idGiven then return false end
    return call('HEXISTS', K.pending, id) == 1
      or (has(K.failed) and call('HEXISTS', K.failed, id) == 1)
      or (tonumber(call('ZSCORE', K.expiries, 'd:' .. id)) or 0) > now
  end

  -- The result of an earlier command with this id must not be taken for the new one's.
  local function retireResult(id)
    local value = call('HGET', K.notes, 'r:' .. id)
    if not value then return end
    call('HDEL', K.notes, 'r:' .. id)
    keep('e:' .. id, value, now + ${EARLIER_RESULT_KEPT_MS})
  end

  local outcome, text, options = { nowText }
  for at = 3, #ARGV, 3 do
    if ARGV[at + 2] ~= text then text, options = ARGV[at + 2], cjson.decode(ARGV[at + 2]) end
    local id, fence = ARGV[at], options.fence
    if isDuplicate(id, options) then
      outcome[#outcome + 1] = at / 3 - 1
    else
      admit(id, ARGV[at + 1], options.runAt or (options.delayMs and now + options.delayMs), options.attempts)
      if options.idGiven then retireResult(id) end
      if options.dedupeMs then call('ZADD', K.expiries, now + options.dedupeMs, 'd:' .. id) end
    end
    -- The mark moves for a duplicate id too: that tick, or that replay, has been dealt with.
    if fence and (tonumber(call('HGET', K.notes, 'm:' .. fence.name)) or 0) < fence.at then
      keep('m:' .. fence.name, math.max(fence.at, now), now + fence.keepMs)
    end
  end
  local delayed = batches[K.delayed]
  local firstDue = delayed and edge('ZRANGEBYSCORE', K.delayed, '-inf', '+inf')
  local ready = batches[K.ready] or batches[K.ranked]
  commit()
  if ready or (delayed and edge('ZRANGEBYSCORE', K.delayed, '-inf', '+inf') ~= firstDue) then signal() end
  return sign(table.concat(outcome, ','))
`);

/** The first two arguments are left for the receipt. */
export function storeCall(commands: readonly NewCommand[]): { script: Script; args: string[] } {
  const plain = commands.every(isPlain);
  const args = ['', ''];
  for (const command of commands) {
    args.push(command.id, encodeBody(command));
    if (plain) continue;
    const { idGiven, delayMs, runAt, dedupeMs, fence, attempts } = command;
    args.push(JSON.stringify({ idGiven, delayMs, runAt, dedupeMs, fence, attempts }));
  }
  return { script: plain ? STORE_PLAIN : STORE, args };
}

function isPlain({
  idGiven,
  payload,
  metadata,
  priority,
  orderingKey,
  delayMs,
  runAt,
  fence,
  attempts,
  original,
}: NewCommand): boolean {
  const small = payload.length + (metadata?.length ?? 0) <= LARGE_BYTES / 2;
  return (
    small && !idGiven && (priority ?? orderingKey ?? delayMs ?? runAt ?? fence ?? attempts ?? original) === undefined
  );
}

/** Undefined for a write that was refused as a late copy. */
export function decodeDuplicates(reply: string): number[] | undefined {
  if (reply === 'late') return undefined;
  return reply.includes(',') ? reply.split(',').slice(1).map(Number) : [];
}

export function decodeWrite(reply: string): Write | undefined {
  const duplicates = decodeDuplicates(reply);
  return duplicates && { at: Number.parseInt(reply, 10), duplicates };
}

/** ARGV: writer, sequence. Replies as that write did or, if it never arrived, moves the writer past it. */
export const CONFIRM = defineScript(lua(EVEN_WHEN_FULL, RECEIPT)`
  return sign('late', ARGV[2] + 1)
`);

/** ARGV: the writers whose last receipts are no longer needed. */
export const ACKNOWLEDGE = defineScript(lua(NOTES)`
  for index, writer in ipairs(ARGV) do ARGV[index] = 'w:' .. writer end
  discard(ARGV)
`);

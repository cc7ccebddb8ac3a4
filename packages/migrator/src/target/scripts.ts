import { LIMITS } from '@keelq/core/storage';
import {
  ADMIT,
  BASE,
  defineScript,
  EVEN_WHEN_FULL,
  FAILURES,
  LARGE_BYTES,
  lua,
  NOTES,
  RECEIPT,
  RECORD,
  SIGNAL,
} from '@keelq/redis-repo/layout';

/*
 * All the Lua of the migrator that touches keelq's own keys. The Lua for the old systems' keys is in `sources/`, and
 * knows nothing of keelq's format. The one overlap is `MOVE_KEYS`, which also compares and deletes the string keys that
 * it is given, because a key and its record must change places in one step.
 *
 * What these scripts need of redis-repo:
 *
 * | Need                                             | Through                                                       |
 * |--------------------------------------------------|---------------------------------------------------------------|
 * | Enter a pending command: due time, attempts made | `admit`, then `commit` and `signal` once a script             |
 * | Enter a failed one: error, time, attempts made   | `addFailed`, with a record from `parse(freshHead .. body)`    |
 * | Remove a failed field, record or not             | `dropFailed`                                                  |
 * | Whether an id is taken, and by the same body     | `K.pending`, `K.failed`, `parse` (nil for a foreign value),   |
 * |                                                  | and a record's `value`, `name`, `bodyAt` and `extrasAt`       |
 * | Whether an id still has a place in an index      | `K.running`, `routes`, `delayed`, `suspects`, `ready`, `stale`|
 * | Swap a record and keep its place                 | `save`, `format`, `K.delayed`, `K.large`                      |
 * | Whether workers have nothing ready               | `K.ready`, `K.ranked`                                         |
 * | A write that is safe to send twice               | `RECEIPT` and `sign`                                          |
 * | Marks that expire, under `m:`                    | `keep`, `expire`, `K.notes`                                   |
 * | Two fields of `K.meta`, also on a full server    | `migration`, `migrating`, `EVEN_WHEN_FULL`, `markFormat`      |
 * | The clock, and where the caller's keys start     | `now`, `QUEUE_KEYS`                                           |
 *
 * `moveInBulk` alone enters commands without `admit` (it uses `each`, `has` and `LARGE_BYTES`). It is only a shortcut:
 * the loop after it gives the same result.
 *
 * Outside Lua, four files know the format. `convert.ts` encodes bodies and errors, `sources/fields/scan.ts` and
 * `unreadable.ts` tell a record from a foreign value and unwrap one, and `sources/fields/entries.ts` reads `ready`.
 */

/** What a script did with one command. Only after the first two may its source be deleted. */
export type Outcome = 'moved' | 'duplicate' | 'conflict' | 'changed' | 'vanished' | 'full';

/** How long a copy stays known while its source may still exist, and after that is gone. */
const MARK_MS = { held: LIMITS.delayMs, released: 3_600_000 };

/*
 * ARGV of the scripts that take commands: writer, sequence, the time of reading, and a JSON list with each command's
 * details or 0; then each one's id, body and proof; then, if they come from a hash, each one's field. They reply with
 * one outcome for each, joined by spaces.
 */
const JUDGE = lua(RECORD)`
  local allDetails = cjson.decode(ARGV[4])

  local function forEachCommand(take)
    local args, outcomes, none = ARGV, {}, {}
    for index = 1, #allDetails do
      local at, details = 3 * index + 2, allDetails[index]
      outcomes[index] = take(args[at], args[at + 1], details == 0 and none or details, args[at + 2], index)
    end
    return table.concat(outcomes, ' ')
  end

  local function fieldAt(index)
    return ARGV[4 + 3 * #allDetails + index]
  end

  local function hashFor(details)
    return details.failure and K.failed or K.pending
  end

  -- Returns the id to store the command under, or nil and the outcome.
  local function placeFor(id, body, details)
    if details.spareId then
      local taken = call('HEXISTS', K.pending, id) + call('HEXISTS', K.failed, id) > 0
      if taken then id = details.spareId end
    end
    local hash = hashFor(details)
    if call('HEXISTS', hash, id) == 0 then return id end
    -- A head is far shorter than this, so a longer record is another command and need not be read.
    local held = call('HSTRLEN', hash, id) < #body + 65536 and parse(call('HGET', hash, id))
    return nil, held and string.sub(held.value, held.bodyAt) == body and 'duplicate' or 'conflict'
  end

  -- Whether a failed field only wraps the value that its producer has since written to the pending hash again.
  local function isResent(field)
    local size = call('HSTRLEN', K.pending, field)
    if size == 0 or size > call('HSTRLEN', K.failed, field) then return false end
    local record = parse(call('HGET', K.failed, field))
    return record and record.name == '' and string.sub(record.value, record.extrasAt + 1) == call('HGET', K.pending, field)
  end

  local function placeForField(id, body, details, hash, field)
    if hash == hashFor(details) and field == id then return id end
    if hash == K.failed and not details.failure and isResent(field) then return nil, 'duplicate' end
    return placeFor(id, body, details)
  end
`;

/**
 * A record is larger than the value it comes from, so a full server cannot take a whole backlog. It does take one
 * batch of commands that are ready to run whenever workers have none, and frees memory as they finish them.
 */
const LAND = lua(RECEIPT, SIGNAL, ADMIT, FAILURES, JUDGE)`
  local probe = redis.pcall('HSET', K.meta, 'migrating', '')
  local full = type(probe) == 'table'
  if full and not string.find(probe.err, 'OOM') then return probe end
  call('HDEL', K.meta, 'migrating')
  local starved, landed = full and call('EXISTS', K.ready, K.ranked) == 0, false

  local function fits(details)
    return not full or (starved and not details.failure and not details.dueAt)
  end

  local function land(id, body, details)
    if details.failure then
      local record = parse(freshHead .. body)
      record.attempts = details.attempts or ''
      addFailed(id, record, details.failure[1], details.failure[2], details.failedAt)
    else
      admit(id, body, details.dueAt, details.attempts)
      landed = true
    end
    return 'moved'
  end

  local function finish(outcomes)
    commit()
    if landed then signal() end
    return sign(outcomes)
  end
`;

/** Each source is the key at the same place after the queue's keys, and its proof the value that was read. */
export const MOVE_KEYS = defineScript(lua(LAND)`
  local values, spent = call('MGET', unpack(KEYS, QUEUE_KEYS + 1)), {}

  -- Nearly every batch is of small pending commands that nothing has touched. In bulk they cost half as much.
  local function moveInBulk()
    if full or has(K.large) then return false end
    local args, ids, fields = ARGV, {}, {}
    for index = 1, #values do
      local at = 3 * index + 2
      local id, record = args[at], freshHead .. args[at + 1]
      if values[index] ~= args[at + 2] or allDetails[index] ~= 0 or #record > ${LARGE_BYTES} then return false end
      ids[index], fields[2 * index - 1], fields[2 * index] = id, id, record
    end
    local held = each('HMGET', K.pending, ids)
    for index = 1, #held do
      if held[index] then return false end
    end
    each('HSET', K.pending, fields)
    each('RPUSH', K.ready, ids)
    call('DEL', unpack(KEYS, QUEUE_KEYS + 1))
    landed = true
    return true
  end
  if moveInBulk() then return finish('moved' .. string.rep(' moved', #values - 1)) end

  local outcomes = forEachCommand(function(id, body, details, proof, index)
    if values[index] ~= proof then return values[index] and 'changed' or 'vanished' end
    local free, outcome = placeFor(id, body, details)
    if free then outcome = fits(details) and land(free, body, details) or 'full' end
    if outcome == 'moved' or outcome == 'duplicate' then spent[#spent + 1] = KEYS[QUEUE_KEYS + index] end
    return outcome
  end)
  if #spent > 0 then call('DEL', unpack(spent)) end
  return finish(outcomes)
`);

/*
 * Another program can write a field over a pending command, whose entry in an index then stays. A second entry would
 * run the field twice. No script can search all of `ready`, so the client does, and passes on what it found.
 */

/** How much of each end of `ready` a script reads. That is where entries arrive after the client's search. */
const END_ENTRIES = 500;

const PLACED = lua(BASE)`
  -- Whether the id is anywhere but in the list. One with a route is ranked, or has its place in a lane.
  local function isPlaced(id)
    return call('HEXISTS', K.running, id) == 1 or call('HEXISTS', K.routes, id) == 1
      or call('ZSCORE', K.delayed, id) or call('ZSCORE', K.suspects, id)
  end
`;

/** ARGV: ids. Replies with those that may enter the list later. */
export const FIND_PLACED = defineScript(lua(PLACED)`
  local placed = {}
  for _, id in ipairs(ARGV) do
    if isPlaced(id) then placed[#placed + 1] = id end
  end
  return placed
`);

const INDEXED = lua(PLACED)`
  local whole, seen = call('LLEN', K.ready) <= ${2 * END_ENTRIES}, {}
  local function countEntries(from, to)
    for _, id in ipairs(call('LRANGE', K.ready, from, to)) do seen[id] = (seen[id] or 0) + 1 end
  end
  countEntries(0, whole and -1 or ${END_ENTRIES - 1})
  if not whole then countEntries(-${END_ENTRIES}, -1) end

  -- The second argument is how many entries the client found. Those of cancelled commands do not count.
  local function isIndexed(id, found)
    if isPlaced(id) then return true end
    local entries = math.max(seen[id] or 0, not whole and found or 0)
    return entries > 0 and entries > (tonumber(call('HGET', K.stale, id)) or 0)
  end
`;

/** Each source is a field of the queue's own hash that follows its keys, and its proof the value that was read. */
export const MOVE_FIELDS = defineScript(lua(LAND, INDEXED)`
  local hash = KEYS[QUEUE_KEYS + 1]

  -- It takes the place, and so the turn and the due time, of the command that it was written over.
  local function replace(id, body)
    local record = parse(freshHead .. body)
    local dueAt = call('ZSCORE', K.delayed, id)
    if dueAt then record.dueAt = math.floor(dueAt) end
    call('ZREM', K.large, id)
    save(id, format(record))
    return 'moved'
  end

  return finish(forEachCommand(function(id, body, details, proof, index)
    local field = fieldAt(index)
    local value = call('HGET', hash, field)
    if value ~= proof then return (not value or parse(value)) and 'vanished' or 'changed' end
    -- It was written over a command that a worker holds, and that worker will settle the id.
    if hash == K.pending and call('HEXISTS', K.running, field) == 1 then return 'conflict' end
    local free, outcome = placeForField(id, body, details, hash, field)
    if outcome == 'conflict' then return outcome end
    if free and not fits(details) then return 'full' end
    if hash == K.failed then dropFailed(field, value) else call('HDEL', hash, field) end
    if free and not details.failure and isIndexed(free, details.entries) then return replace(free, body) end
    return outcome or land(free, body, details)
  end))
`);

/**
 * For a source that this script cannot delete. Its proof names a mark that outlives the command, so a worker may
 * finish the copy before the source is gone. The mark is 0 until then, and afterwards the time when it was gone: what
 * was read later than that has been written anew.
 */
export const COPY = defineScript(lua(LAND)`
  local readAt = tonumber(ARGV[3])
  return finish(forEachCommand(function(id, body, details, proof)
    local goneAt = tonumber(call('HGET', K.notes, 'm:' .. proof))
    if goneAt == 0 then return 'duplicate' end
    if (goneAt and goneAt >= readAt) or now > readAt + ${MARK_MS.released / 2} then return 'changed' end
    local free, outcome = placeFor(id, body, details)
    if free then outcome = fits(details) and land(free, body, details) or 'full' end
    if outcome == 'moved' or outcome == 'duplicate' then keep('m:' .. proof, 0, now + ${MARK_MS.held}) end
    return outcome
  end))
`);

/** ARGV: writer, sequence, a time by which the sources were gone, and the proofs of their copies. */
export const RELEASE = defineScript(lua(EVEN_WHEN_FULL, RECEIPT, NOTES)`
  for at = 4, #ARGV do keep('m:' .. ARGV[at], ARGV[3], now + ${MARK_MS.released}) end
  expire(${LIMITS.batchCount})
  return sign('')
`);

/** Writes nothing. A key may follow the queue's, as for `MOVE_FIELDS`. Each proof is as for `COPY`, or empty. */
export const PREVIEW = defineScript(lua(JUDGE)`
  return forEachCommand(function(id, body, details, proof, index)
    if proof ~= '' and call('HGET', K.notes, 'm:' .. proof) == '0' then return 'duplicate' end
    local _, outcome = placeForField(id, body, details, KEYS[QUEUE_KEYS + 1], fieldAt(index))
    return outcome or 'moved'
  end)
`);

/** Every time that `COPY` compares comes from this script on the default queue, and so from one clock. */
export const CLOCK = defineScript(lua(BASE)`
  return now
`);

/** ARGV: each field of the queue's own failed hash, which may be indexed, and the value that was copied. */
export const DELETE_FAILED = defineScript(lua(FAILURES)`
  for at = 1, #ARGV, 2 do
    if call('HGET', K.failed, ARGV[at]) == ARGV[at + 1] then dropFailed(ARGV[at], ARGV[at + 1]) end
  end
`);

/*
 * The mark is the field `migration` of the default queue's `meta`. It is `done`, or the time of the last pass and how
 * long the server had been quiet by then. Both scripts reply 1 if it is `done`.
 */

export const IS_MIGRATED = defineScript(lua(BASE)`
  return call('HGET', K.meta, 'migration') == 'done' and 1 or 0
`);

/** ARGV: `1` if the pass was quiet, the most time that one pass vouches for, and how much quiet is enough. */
export const RECORD_PASS = defineScript(lua(EVEN_WHEN_FULL)`
  local mark = call('HGET', K.meta, 'migration') or ''
  local lastAt, quietMs = string.match(mark, '^(%d+) (%d+)$')
  if ARGV[1] ~= '1' or not lastAt then
    quietMs = 0
  else
    quietMs = quietMs + math.max(0, math.min(now - lastAt, tonumber(ARGV[2])))
  end
  local done = ARGV[1] == '1' and (mark == 'done' or quietMs >= tonumber(ARGV[3]))
  call('HSET', K.meta, 'migration', done and 'done' or now .. ' ' .. quietMs)
  markFormat()
  return done and 1 or 0
`);

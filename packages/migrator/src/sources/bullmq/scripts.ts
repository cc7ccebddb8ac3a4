import { LIMITS } from '@keelq/core/storage';
import { defineScript, lua } from '@keelq/redis-repo/layout';

/*
 * KEYS: the list or sorted set that holds the jobs, and the start of every key of the source queue. A job's keys are
 * made from that start, as BullMQ's own scripts make them, so on a cluster they lie in the same slot.
 */

/** The fields of a job that `READ_JOBS` replies with, in this order, after its id, its score and `inFlow`. */
export const JOB_FIELDS = [
  'name',
  'data',
  'opts',
  'timestamp',
  'priority',
  'atm',
  'attemptsMade',
  'failedReason',
  'stacktrace',
  'finishedOn',
  'rjk',
  'defa',
] as const;

/** ARGV: `list` or `zset`, how many jobs to pass over, how many to read, and the fields. Reads in running order. */
export const READ_JOBS = defineScript(lua()`
  local call, from, last = redis.call, tonumber(ARGV[2]), ARGV[2] + ARGV[3] - 1
  local ids, scores = {}, {}
  if ARGV[1] == 'list' then
    local newestFirst = call('LRANGE', KEYS[1], -last - 1, -from - 1)
    for index, id in ipairs(newestFirst) do ids[#newestFirst + 1 - index] = id end
  else
    local flat = call('ZRANGE', KEYS[1], from, last, 'WITHSCORES')
    for index = 1, #flat / 2 do ids[index], scores[index] = flat[2 * index - 1], flat[2 * index] end
  end
  local jobs, bytes = {}, 0
  for index, id in ipairs(ids) do
    local key = KEYS[2] .. id
    local fields = call('HMGET', key, unpack(ARGV, 4))
    local inFlow = call('HEXISTS', key, 'parentKey')
      + call('EXISTS', key .. ':dependencies', key .. ':processed', key .. ':failed', key .. ':unsuccessful')
    jobs[index] = { id, scores[index] or '', inFlow, unpack(fields) }
    for _, value in ipairs(fields) do bytes = bytes + (value and #value or 0) end
    if bytes >= ${LIMITS.batchBytes} then break end
  end
  return jobs
`);

/**
 * ARGV: `list` or `zset`, then each job's id and timestamp. Replies for each with 1 if it is gone, or 0 if it has
 * moved to another state. BullMQ's own removal searches a list from its newest end, so it would take quadratic time.
 */
export const REMOVE_JOBS = defineScript(lua()`
  local call, gone = redis.call, {}
  local function remove(id, timestamp)
    local key = KEYS[2] .. id
    local job = call('HMGET', key, 'timestamp', 'deid')
    if call('EXISTS', key) == 0 or (job[1] or '') ~= timestamp then return 1 end
    local found = ARGV[1] == 'list' and call('LREM', KEYS[1], -1, id) or call('ZREM', KEYS[1], id)
    if found == 0 then return 0 end
    -- Bull counts the entries of this set to find a new job's place in the list.
    call('ZREM', KEYS[2] .. 'priority', id)
    call('UNLINK', key, key .. ':logs')
    local deduplication = job[2] and KEYS[2] .. 'de:' .. job[2]
    if deduplication and call('GET', deduplication) == id then call('DEL', deduplication) end
    return 1
  end
  for at = 2, #ARGV, 2 do gone[#gone + 1] = remove(ARGV[at], ARGV[at + 1]) end
  return gone
`);

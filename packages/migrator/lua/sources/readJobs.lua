-- Reads jobs of BullMQ or Bull in running order. The names of the fields to read follow the named arguments. Replies
-- for each job with its id, its score, whether it is part of a flow, whether a worker has locked it, and those fields.
--
-- The keys are the list or sorted set that holds the jobs, and the start of every key of the source queue. A job's keys
-- are made from that start, as BullMQ's own scripts make them, so on a cluster they lie in the same slot.
local stateKey, keyStart = KEYS[1], KEYS[2]
local isList, from, count, batchBytes = ARGV[1] == 'list', tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
local fieldNames = { unpack(ARGV, 5) }
local call, last = redis.call, from + count - 1

local ids, scores = {}, {}
if isList then
  local newestFirst = call('LRANGE', stateKey, -last - 1, -from - 1)
  for index, id in ipairs(newestFirst) do
    ids[#newestFirst + 1 - index] = id
  end
else
  local flat = call('ZRANGE', stateKey, from, last, 'WITHSCORES')
  for index = 1, #flat / 2 do
    ids[index], scores[index] = flat[2 * index - 1], flat[2 * index]
  end
end

local jobs, bytes = {}, 0
for index, id in ipairs(ids) do
  local key = keyStart .. id
  local fields = call('HMGET', key, unpack(fieldNames))
  local inFlow = call('HEXISTS', key, 'parentKey')
    + call('EXISTS', key .. ':dependencies', key .. ':processed', key .. ':failed', key .. ':unsuccessful')
  jobs[index] = { id, scores[index] or '', inFlow, call('EXISTS', key .. ':lock'), unpack(fields) }
  for _, value in ipairs(fields) do
    bytes = bytes + (value and #value or 0)
  end
  if bytes >= batchBytes then break end
end
return jobs

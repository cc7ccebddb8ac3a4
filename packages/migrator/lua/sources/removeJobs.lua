-- Removes jobs of BullMQ or Bull. Its keys are those of readJobs.lua, and each job's id and timestamp follow the named
-- argument. Replies for each with 1 if it is gone, or 0 if it has moved to another state. BullMQ's own removal searches
-- a list from its newest end, so it would take quadratic time.
local stateKey, keyStart, isList = KEYS[1], KEYS[2], ARGV[1] == 'list'
local call, gone = redis.call, {}

local function remove(id, timestamp)
  local key = keyStart .. id
  local storedAt, deduplicationId = unpack(call('HMGET', key, 'timestamp', 'deid'))
  if call('EXISTS', key) == 0 or (storedAt or '') ~= timestamp then return 1 end
  local found = isList and call('LREM', stateKey, -1, id) or call('ZREM', stateKey, id)
  if found == 0 then return 0 end
  -- Bull counts the entries of this set to find a new job's place in the list.
  call('ZREM', keyStart .. 'priority', id)
  call('UNLINK', key, key .. ':logs')
  local deduplication = deduplicationId and keyStart .. 'de:' .. deduplicationId
  if deduplication and call('GET', deduplication) == id then call('DEL', deduplication) end
  return 1
end

for at = 2, #ARGV, 2 do
  gone[#gone + 1] = remove(ARGV[at], ARGV[at + 1])
end
return gone

-- Commands that share an ordering key run one at a time. Each is a member of one sorted set: the key, a tab, twelve
-- digits and the id. Only the first under a key may be anywhere else, and the rest are blocked.
local lastPositions = {}

local function memberOf(id, route)
  return route.key .. '\t' .. route.keyPosition .. id
end

function ordering.idIn(member)
  return string.sub(member, string.find(member, '\t', 1, true) + 13)
end

-- 0 for a key with no commands.
function ordering.lastPosition(key)
  if not lastPositions[key] then
    -- This script's own additions are known from `lastPositions`, so they need not be sent before it asks.
    local tail = call('ZREVRANGEBYLEX', K.ordering, '(' .. key .. '\n', '[' .. key .. '\t', 'LIMIT', '0', '1')[1]
    lastPositions[key] = tail and tonumber(string.sub(tail, #key + 2, #key + 13)) or 0
  end
  return lastPositions[key]
end

-- Adds a command under its key, and returns whether it is the first there.
function ordering.join(id, route)
  local key = route.key
  local last = ordering.lastPosition(key)
  lastPositions[key], route.keyPosition = last + 1, string.format('%012d', last + 1)
  later('ZADD', K.ordering, '0', memberOf(id, route))
  return last == 0
end

function ordering.isFirst(id, route)
  return route.key == '' or ranges.under(K.ordering, route.key, '1')[1] == memberOf(id, route)
end

-- Removes a command, and returns the id of the one that is first now, if that has changed.
function ordering.leave(id, route)
  local member, first = memberOf(id, route), ranges.under(K.ordering, route.key, '2')
  lastPositions[route.key] = nil
  run('ZREM', K.ordering, member)
  return first[1] == member and first[2] and ordering.idIn(first[2]) or nil
end

-- Commands that share an ordering key run one at a time. Each is a member of one sorted set: the key, a tab, twelve
-- digits and the id. Only the first under a key may be anywhere else, and the rest are blocked.
local lastPositions = {}

local function memberOf(id, route)
  return route.key .. '\t' .. route.keyPosition .. id
end

function ordering.idIn(member)
  return string.sub(member, string.find(member, '\t', 1, true) + 13)
end

-- Adds a command under its key, and returns whether it is the first there.
function ordering.join(id, route)
  local key = route.key
  local last = lastPositions[key]
  if not last then
    local tail = ranges.lastUnder(K.ordering, key)
    last = tail and tonumber(string.sub(tail, #key + 2, #key + 13)) or 0
  end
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

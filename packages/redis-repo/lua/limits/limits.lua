-- A queue has one set of limits, in `meta.limits`: an operator's while `meta.overridden` is set, and otherwise those of
-- the last worker to arrive among those that declare any. `declarations` maps a lease to a rank and its limits.
local decoded

function limits.current()
  decoded = decoded or (meta.limits and cjson.decode(meta.limits)) or {}
  return decoded
end

local function put(text)
  if (text or false) == meta.limits then return end
  if text then
    run('HSET', K.meta, 'limits', text)
  else
    run('HDEL', K.meta, 'limits')
  end
  meta.limits, decoded = text or false, nil
  if mayExist(K.held) then timers.set('allTenants', '', now) end
  offers.wakeAll()
end

function limits.followDeclarations()
  if run('HEXISTS', K.meta, 'overridden') == 1 then return end
  local latest = ''
  for _, declaration in ipairs(run('HVALS', K.declarations)) do
    if declaration > latest then latest = declaration end
  end
  put(string.match(latest, '^%d+ (.*)$'))
end

-- With nil, the declared limits hold again.
function limits.override(text)
  if text then
    run('HSET', K.meta, 'overridden', '1')
    put(text ~= '{}' and text or nil)
  else
    run('HDEL', K.meta, 'overridden')
    limits.followDeclarations()
  end
end

-- Returns how many commands a set of limits lets start now and, if the rate is what stops more, when that changes.
function limits.room(scope, given, running)
  local room = given.concurrency and given.concurrency - running or math.huge
  if not given.rate then return room end
  local rateRoom, opensAt = windows.room(scope, given.rate)
  if rateRoom <= room then return rateRoom, opensAt end
  return room
end

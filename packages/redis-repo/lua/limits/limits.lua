-- A queue has one set of limits, in `meta.limits`: an operator's while `meta.overridden` is set, and otherwise those of
-- the last worker to arrive among those that declare any. `declarations` maps a lease to a rank and its limits.
local decoded

function limits.current()
  decoded = decoded or (meta.limits and cjson.decode(meta.limits)) or {}
  return decoded
end

-- Whether the queue or any tenant has limits or is paused.
function limits.anyInForce()
  return server.isPaused() or meta.limits or mayExist(K.tenantRules) and run('EXISTS', K.tenantRules) == 1
end

-- Claims trim the queue's window only while it has a rate. Without one, its starts are still kept for the `perMs` of
-- the last, since a deploy or the next `runPending` may bring that rate back. `meta.windowMs` holds it meanwhile.
local function forgetStartsLater(perMs)
  local emptyAt = windows.emptyAt('', perMs)
  if not emptyAt then return end
  run('HSET', K.meta, 'windowMs', string.format('%d', perMs))
  timers.set('window', '', emptyAt)
end

function limits.forgetStarts()
  local perMs = tonumber(run('HGET', K.meta, 'windowMs'))
  run('HDEL', K.meta, 'windowMs')
  if not perMs or limits.current().rate then return 1 end
  windows.trim('', perMs)
  forgetStartsLater(perMs)
  return C.BATCH_COUNT
end

local function put(text)
  if (text or false) == meta.limits then return end
  local oldRate = limits.current().rate
  if oldRate then forgetStartsLater(oldRate.perMs) end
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

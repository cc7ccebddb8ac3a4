-- Bounds how many finished commands are kept, and for how long. A class is one kind of ending (completed or failed) of
-- one command name, and has its own bounds, so no name's setting removes another's records. `kept` lists each class in
-- the order of finishing. A timer removes what expires while nothing else finishes.
local cache, grown = {}, {}

function retention.boundsOf(class)
  if cache[class] == nil then
    local text = mayExist(K.retention) and run('HGET', K.retention, class)
    cache[class] = text and cjson.decode(text)
  end
  return cache[class]
end

-- Notes that a class has a new record, which came with these bounds or none. Call `enforce` afterwards.
function retention.set(class, bounds)
  local old = retention.boundsOf(class)
  if bounds and not (old and old.ageMs == bounds.ageMs and old.count == bounds.count) then
    run('HSET', K.retention, class, cjson.encode(bounds))
  elseif old and not bounds then
    run('HDEL', K.retention, class)
  end
  cache[class], grown[class] = bounds or false, bounds and true or nil
end

function retention.hasExpired(class, finishedAt)
  local bounds = retention.boundsOf(class)
  return bounds and bounds.ageMs and finishedAt + bounds.ageMs <= now or false
end

-- How many records of a class are past its age.
function retention.countExpired(class)
  local ageMs = (retention.boundsOf(class) or {}).ageMs
  if not ageMs then return 0 end
  return run(
    'ZLEXCOUNT',
    K.kept,
    '[' .. class .. '\t',
    string.format('(%s\t%013d', class, math.max(0, now - ageMs + 1))
  )
end

-- Removes as many records past the bounds as one script should, and returns how many.
function retention.trim(class)
  local bounds = retention.boundsOf(class)
  if not bounds then return 0 end
  local surplus = bounds.count and ranges.countUnder(K.kept, class) - bounds.count or 0
  surplus = math.max(surplus, retention.countExpired(class))
  local count = math.min(surplus, C.BATCH_COUNT)
  local members, ids = ranges.under(K.kept, class, count + 1), {}
  for index = 1, count do
    ids[index] = string.sub(members[index], #class + 18)
  end
  if string.sub(class, 1, 1) == C.CLASS_COMPLETED then
    completions.drop(ids)
  else
    for _, id in ipairs(ids) do
      failures.discard(id)
    end
  end
  for index = 1, count do
    later('ZREM', K.kept, members[index])
  end
  local oldest = members[count + 1]
  if surplus > count then
    timers.set('retention', class, now)
  elseif not oldest then
    run('HDEL', K.retention, class)
    timers.clear('retention', class)
    cache[class] = false
  elseif bounds.ageMs then
    -- It is rounded up to a second, so that a steady stream of expiries does not wake a worker for each.
    local expiresAt = positions.timeOf(string.sub(oldest, #class + 2)) + bounds.ageMs
    timers.set('retention', class, math.ceil(expiresAt / 1000) * 1000)
  end
  return count
end

function retention.enforce()
  local classes = grown
  grown = {}
  for class in pairs(classes) do
    retention.trim(class)
  end
end

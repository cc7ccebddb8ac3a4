-- Decides whether a dispatched command is stored, and in whose place. `options` are those of format/new-commands.ts.

local function isTaken(id, options)
  local windowEnd = tonumber(run('ZSCORE', K.expiries, C.NOTE_DEDUPE .. id)) or 0
  if windowEnd > now and windowEnd > (options.ownWindowUntil or 0) then return true end
  if run('HEXISTS', K.pending, id) == 0 then return false end
  local _, mark = holds.ownerOf(id)
  if mark ~= C.MARK_CANCELLED then return true end
  -- It only waits for its handler to end, and must not swallow the new one.
  operator.remove(id, 'cancelled')
  return false
end

-- The waiting command of a debounce key, when its burst began, and when the last of it that came directly was
-- dispatched. The last value is empty unless that command came from a database, and is then the result of `encodeRow`.
local function debounceOf(route)
  local entry = run('HGET', K.debounces, route.debounce) or ''
  local firstAt, directAt, row, id = string.match(entry, '^(%d+) (%d+)(%S*) (.*)$')
  return id, tonumber(firstAt), tonumber(directAt), row
end

-- A database's name may be long and hold spaces, so a digest stands for it.
local function encodeRow(row)
  return row and string.format(',%d,%s', row.stamp, string.sub(redis.sha1hex(row.database), 1, 12)) or ''
end

-- Whether the first row was dispatched before the second, which is from another database. Both are encoded.
local function isOlderRow(row, other)
  local stamp, database = string.match(row, '^,(%d+),(.*)$')
  local otherStamp, otherDatabase = string.match(other, '^,(%d+),(.*)$')
  return stamp and otherStamp and database ~= otherDatabase and tonumber(stamp) < tonumber(otherStamp)
end

function admission.forgetDebounce(id, route)
  if debounceOf(route) == id then run('HDEL', K.debounces, route.debounce) end
end

-- Most of a burst's dispatches meet a delayed command that is alone under its key and has the same route. Leaving and
-- entering would then come to no more than a new record and a new due time. Returns whether this is such a case.
local function takeOutOfDelay(earlier, route)
  local old = routes.get(earlier)
  local alike = old
    and old.priority == route.priority
    and old.key == route.key
    and string.find(route.key, '\31', 1, true)
  if not alike or mayExist(K.parents) or not delays.remove(earlier, old) then return false end
  details.drop({ earlier })
  return true
end

-- Removes the waiting command with this debounce key. Returns the id that the new one gets, when it is due, and whether
-- it has that command's route and place under its key already. It has no due time if a newer dispatch has overtaken it.
local function debounce(id, route, timing)
  local earlier, firstAt, directAt, earlierRow = debounceOf(route)
  local row = encodeRow(timing.row)
  local overtaken = earlier
    and timing.ageMs
    and ((now - timing.ageMs < directAt and directAt <= now) or isOlderRow(row, earlierRow))
  if overtaken and not holds.ownerOf(earlier) and not journals.exists(earlier) then return earlier, nil, false end
  local replaceable = earlier and not journals.exists(earlier) and children.hasRoomForParent(earlier)
  local inPlace = replaceable and takeOutOfDelay(earlier, route)
  if inPlace or (replaceable and not holds.ownerOf(earlier) and operator.remove(earlier, 'replaced')) then
    id = earlier
  else
    firstAt, directAt = now, 0
  end
  run(
    'HSET',
    K.debounces,
    route.debounce,
    string.format('%d %d%s ', firstAt, timing.ageMs and directAt or now, row) .. id
  )
  return id, math.min(now + timing.waitMs, firstAt + (timing.maxWaitMs or math.huge)), inPlace
end

-- Returns whether a failed command had the id.
local function clearId(id)
  if mayExist(K.completed) then completions.drop({ id }) end
  return mayExist(K.failed) and failures.discard(id)
end

-- Returns 'stored', 'duplicate', 'replaced' or 'debounced', and the command's id. A command that could go straight to
-- a worker is added to `simple`, if that is given, and the caller makes it enter. `loneName` is the name of a command
-- that is the only one of its write. Routes decide the order within a larger write, so those commands wait in their
-- lines.
function admission.admit(givenId, body, options, simple, loneName)
  local id, route, outcome = givenId, routes.forBody(body), 'stored'
  if options.tick and not schedules.admitTick(options.tick, route) then return 'duplicate', id end
  if options.idGiven and isTaken(id, options) then
    if options.watch and run('HEXISTS', K.pending, id) == 1 then watchers.add(id, options.watch) end
    return 'duplicate', id
  end
  if options.idGiven and clearId(id) then outcome = 'replaced' end
  if options.tick then schedules.noteTick(options.tick) end
  local dueAt = options.runAt or (options.delayMs and now + options.delayMs)
  local inPlace = false
  if options.debounce then
    id, dueAt, inPlace = debounce(id, route, options.debounce)
    if id ~= givenId then outcome = 'debounced' end
    if not dueAt then return outcome, id end
  end
  if options.dedupeMs then later('ZADD', K.expiries, now + options.dedupeMs, C.NOTE_DEDUPE .. id) end
  if options.watch then watchers.add(id, options.watch) end
  local value = records.compose(body, dueAt, options.attempts)
  if inPlace then
    transitions.reenter(id, value, dueAt)
  elseif simple and not route and not dueAt and not holds.hasGhost(id) then
    records.save(K.pending, id, value)
    simple.ids[#simple.ids + 1], simple.values[#simple.values + 1] = id, value
  elseif loneName and route and not dueAt then
    transitions.enterAlone(id, value, route, loneName)
  else
    transitions.enter(id, value, route, dueAt)
  end
  return outcome, id
end

-- Takes over a queue of format 1, one bounded step for each call. Replies 1 to go on.
--
-- The records, the plain line, the ordering keys and the failures stay as they are. The first step sets the format to
-- 'upgrading', which every other script of either version refuses. Each later step empties part of an old key into the
-- new ones, so any number of processes may run it, and one that dies leaves nothing half done.
if meta.format ~= '1' and meta.format ~= C.UPGRADING then return 0 end
server.evenWhenFull()
local PAGE = C.BATCH_COUNT / 2

-- The old workers' leases stay in `leases`, and are ended like those of any dead worker.
local function begin()
  run('HSET', K.meta, 'format', C.UPGRADING)
  run('HDEL', K.meta, 'limits', 'started', 'renewedAt', 'calmUntil', 'sweep', 'search')
  run('HDEL', K.running, '')
  run('UNLINK', K.oldSignal, K.oldUnhandled)
  for _, lease in ipairs(run('ZRANGE', K.leases, '0', '-1')) do
    local slots = 'x:' .. lease .. ':'
    run(
      'HDEL',
      K.notes,
      'x:' .. lease,
      'p:' .. lease,
      'b:' .. lease,
      'l:' .. lease,
      slots .. 0,
      slots .. 1,
      slots .. 2,
      slots .. 3,
      slots .. 4
    )
  end
end

local function moveRoutes()
  local page = run('HSCAN', K.oldRoutes, run('HGET', K.meta, 'upgradeCursor') or '0', 'COUNT', PAGE)
  run('HSET', K.meta, 'upgradeCursor', page[1])
  for at = 1, #page[2], 2 do
    local id, route = page[2][at], routes.blank()
    local priority, dueAt, member = string.match(page[2][at + 1], '^(%-?%d+)\t(%d+)\t(.*)$')
    route.priority, route.dueAt = tonumber(priority), dueAt
    if member ~= '' then
      route.key, route.keyPosition = string.match(member, '^([^\t]*)\t(%d%d%d%d%d%d%d%d%d%d%d%d)')
      route.blocked = not ordering.isFirst(id, route)
    end
    local score = route.priority ~= 0 and tonumber(run('ZSCORE', K.delayed, id))
    if score then
      run('ZREM', K.delayed, id)
      delays.addAt(id, route, score)
    end
    routes.set(id, route)
    later('HDEL', K.oldRoutes, id)
  end
end

local function moveLarge()
  for _, id in ipairs(run('ZRANGE', K.oldLarge, '0', PAGE - 1)) do
    if records.overBudget() then return end
    local record, isRecord = records.read(K.pending, id)
    if isRecord then records.keepHead(K.pending, id, record.value) end
    later('ZREM', K.oldLarge, id)
  end
end

local function moveRanked()
  for _, id in ipairs(ranges.popUpTo(K.oldRanked, '+inf', PAGE)) do
    lines.add(id, routes.get(id))
  end
end

-- The last goes first, since each is put at the head of its line.
local function moveSuspects()
  for _, id in ipairs(run('ZREVRANGE', K.oldSuspects, '0', PAGE - 1)) do
    if records.overBudget() then return end
    local record, isRecord = records.read(K.pending, id)
    transitions.putBack(id, { record = isRecord and record or nil })
    later('ZREM', K.oldSuspects, id)
  end
end

local function moveStarts()
  local last = ranges.lastUnder(K.windows, '')
  local total = last and tonumber(string.match(last, '%d+$')) or 0
  for _, entry in ipairs(run('LPOP', K.oldStarts, PAGE)) do
    local at, count = string.match(entry, '^(%d+) (%d+)$')
    later('ZADD', K.windows, '0', string.format('\t%013d %015d %015d', at, total, total + count))
    total = total + count
  end
end

-- Returns whether any were left.
local function indexFailures()
  local after = run('HGET', K.meta, 'upgradeFailures') or '0'
  local rows = run('ZRANGEBYSCORE', K.failures, '(' .. after, '+inf', 'WITHSCORES', 'LIMIT', '0', PAGE)
  for at = 1, #rows, 2 do
    if records.overBudget() then break end
    local record = records.read(K.failed, rows[at])
    if record then
      records.keepHead(K.failed, rows[at], record.value)
      later('ZADD', K.kept, '0', failures.keptMember(rows[at], record.name, tonumber(rows[at + 1])))
    end
    later('HSET', K.meta, 'upgradeFailures', rows[at + 1])
  end
  return #rows > 0
end

if meta.format == '1' then begin() end
local STEPS = {
  { K.oldRoutes, moveRoutes },
  { K.oldLarge, moveLarge },
  { K.oldRanked, moveRanked },
  { K.oldSuspects, moveSuspects },
  { K.oldStarts, moveStarts },
}
for _, step in ipairs(STEPS) do
  if run('EXISTS', step[1]) == 1 then
    step[2]()
    return 1
  end
end
if indexFailures() then return 1 end
run('HDEL', K.meta, 'upgradeCursor', 'upgradeFailures')
run('HSET', K.meta, 'format', C.FORMAT)
return 0

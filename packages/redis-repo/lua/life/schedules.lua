-- Stored schedules (see storage/schedules.ts in core). An entry is five fields joined by tabs: revision, nextAt, setAt,
-- lastTickAt and the definition. `ticks` has each name by the time at which a worker should next look at it, and
-- `tickClock` by `setAt`, which shows the schedules that were moved on by a clock that has since gone back.
local cache, changed = {}, {}

function schedules.read(name)
  if cache[name] == nil then
    local revision, nextAt, setAt, lastTickAt, definition =
      string.match(run('HGET', K.schedules, name) or '', '^([^\t]*)\t(%d*)\t(%d+)\t(%d*)\t(.*)$')
    cache[name] = revision
        and {
          revision = revision,
          nextAt = tonumber(nextAt),
          setAt = setAt,
          lastTickAt = tonumber(lastTickAt),
          definition = definition,
        }
      or false
  end
  return cache[name] or nil
end

local function digits(number)
  return number and string.format('%d', number) or ''
end

local function writeAll()
  for name, schedule in pairs(changed) do
    local times = digits(schedule.nextAt) .. '\t' .. schedule.setAt .. '\t' .. digits(schedule.lastTickAt)
    later('HSET', K.schedules, name, schedule.revision .. '\t' .. times .. '\t' .. schedule.definition)
  end
  changed = {}
end

local function write(name, schedule)
  cache[name], changed[name] = schedule, schedule
  atEnd(writeAll)
end

-- Stores a schedule whose `nextAt` is new.
function schedules.save(name, schedule)
  schedule.setAt = nowText
  write(name, schedule)
  later('ZADD', K.ticks, schedule.nextAt and digits(schedule.nextAt) or '+inf', name)
  later('ZADD', K.tickClock, nowText, name)
  if schedule.nextAt then alarm.ringBy(schedule.nextAt) end
end

function schedules.remove(name)
  cache[name], changed[name] = false, nil
  run('HDEL', K.schedules, name)
  run('ZREM', K.ticks, name)
  run('ZREM', K.tickClock, name)
end

function schedules.clockWentBack()
  return (ranges.highestScore(K.tickClock) or 0) > now + C.CLOCK_SLACK_MS
end

local function overlaps(overlap, route)
  if overlap == 'allow' or not route or route.key == '' then return false end
  if ordering.lastPosition(route.key) == 0 then return false end
  local members = ranges.under(K.ordering, route.key, '2')
  if overlap == 'skip' or #members > 1 then return true end
  -- A command that has taken a step is under way, even while no worker holds it.
  local first = ordering.idIn(members[1])
  return not holds.ownerOf(first) and not journals.exists(first)
end

-- Moves the schedule on, and returns whether the tick's command is to be stored.
function schedules.admitTick(tick, route)
  local advance = tick.advance
  if advance then
    local schedule = schedules.read(tick.schedule)
    if not schedule or schedule.revision ~= advance.revision or schedule.nextAt ~= advance.dueAt then return false end
    schedule.nextAt = advance.nextAt
    schedules.save(tick.schedule, schedule)
  end
  return not overlaps(tick.overlap, route)
end

function schedules.noteTick(tick)
  local schedule = schedules.read(tick.schedule)
  if not schedule then return end
  schedule.lastTickAt = tick.time
  write(tick.schedule, schedule)
end

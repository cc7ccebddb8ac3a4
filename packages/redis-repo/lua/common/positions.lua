-- Positions give an order to whatever happens in a queue. Each is higher than all before it, even if the clock goes
-- back, and is otherwise the time in microseconds. They are 16 digits, so they sort as text too.
local last, lastTimed

local function save()
  later('HSET', K.meta, 'position', string.format('%d', last))
end

local function advance()
  last = math.max((last or tonumber(run('HGET', K.meta, 'position')) or 0) + 1, now * 1000)
  return string.format('%016d', last)
end

function positions.next()
  atEnd(save)
  return advance()
end

-- As `next`, for a script that takes only one and gathers no writes.
function positions.nextAtOnce()
  local position = advance()
  run('HSET', K.meta, 'position', position)
  return position
end

local function saveTimed()
  later('HSET', K.meta, 'timedPosition', string.format('%d', lastTimed))
end

-- As `next`, for what is kept by its age. It follows a clock that has gone back, at the cost of the order.
function positions.timed()
  lastTimed = lastTimed or tonumber(run('HGET', K.meta, 'timedPosition')) or 0
  lastTimed = lastTimed > (now + C.CLOCK_SLACK_MS) * 1000 and now * 1000 or math.max(lastTimed + 1, now * 1000)
  atEnd(saveTimed)
  return string.format('%016d', lastTimed)
end

function positions.before(position)
  return string.format('%016d', position - 1)
end

function positions.timeOf(position)
  return tonumber(string.sub(position, 1, 13))
end

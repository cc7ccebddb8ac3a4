-- Exact rate limits, as sliding windows. Each claim under a rate adds a member: the scope, a tab, the time, and how
-- many commands had started in that scope before and after it. The scope is a tenant, or empty for the whole queue.
-- So the count in any span is the difference between two members, however many lie between them.

local function parse(member)
  local at, before, after = string.match(member, '\t(%d+) (%d+) (%d+)$')
  return tonumber(at), tonumber(before), tonumber(after)
end

local function boundOf(scope, at)
  return string.format('(%s\t%013d', scope, math.max(0, at))
end

-- Removes some of the members that are too old to count. Those from a clock that ran ahead would block for as long.
function windows.trim(scope, perMs)
  local spans = {
    { '[' .. scope .. '\t', boundOf(scope, now - perMs) },
    { boundOf(scope, now + C.CLOCK_SLACK_MS), '(' .. scope .. '\n' },
  }
  for _, span in ipairs(spans) do
    each('ZREM', K.windows, run('ZRANGEBYLEX', K.windows, span[1], span[2], 'LIMIT', '0', C.BATCH_COUNT))
  end
end

-- Returns how many commands may start now, and when that number next rises.
function windows.room(scope, rate)
  windows.trim(scope, rate.perMs)
  local first =
    run('ZRANGEBYLEX', K.windows, boundOf(scope, now - rate.perMs), '(' .. scope .. '\n', 'LIMIT', '0', '1')[1]
  if not first then return rate.max, now + rate.perMs + 1 end
  local firstAt, before = parse(first)
  local _, _, after = parse(ranges.lastUnder(K.windows, scope))
  return rate.max - (after - before), firstAt + rate.perMs + 1
end

function windows.count(scope, started)
  local last, at, before = ranges.lastUnder(K.windows, scope), now, 0
  if last then
    local lastAt, _, after = parse(last)
    at, before = math.max(now, lastAt), after
  end
  run('ZADD', K.windows, '0', string.format('%s\t%013d %015d %015d', scope, at, before, before + started))
end

-- When the scope's last start leaves the window, or nil if it has none.
function windows.emptyAt(scope, perMs)
  local last = ranges.lastUnder(K.windows, scope)
  return last and parse(last) + perMs + 1
end

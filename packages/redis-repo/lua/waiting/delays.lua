-- Commands that are not due yet, by due time. A score's fraction keeps the order of up to 1,024 ids that fall due in
-- one millisecond.
--
-- Far more may fall due at once than one script can make ready, and the best priority must go first. So commands with
-- a priority have a sorted set of their own and are also listed by band, in `dueLines`, with each band's first due
-- time in `dueBands`.
local FRACTIONS = 1024
local LAST_FRACTION = (FRACTIONS - 1) / FRACTIONS
local lastScores = { [K.delayed] = {}, [K.rankedDelayed] = {} }

local function keyOf(route)
  return route and route.priority ~= 0 and K.rankedDelayed or K.delayed
end

-- The highest score of a command that is due.
function delays.dueScore()
  return now + LAST_FRACTION
end

local function memberOf(id, band, score)
  return string.format('%s\t%013d%04d', band, score, score % 1 * FRACTIONS) .. id
end

function delays.addAt(id, route, score)
  later('ZADD', keyOf(route), score, id)
  if keyOf(route) == K.delayed then return end
  local band = lines.bandOf(route.priority)
  later('ZADD', K.dueLines, '0', memberOf(id, band, score))
  run('ZADD', K.dueBands, 'LT', math.floor(score), band)
end

function delays.add(id, route, dueAt)
  local key = keyOf(route)
  local last = lastScores[key][dueAt]
    or run('ZREVRANGEBYSCORE', key, dueAt + LAST_FRACTION, dueAt, 'WITHSCORES', 'LIMIT', '0', '1')[2]
  lastScores[key][dueAt] = last and math.min(last + 1 / FRACTIONS, dueAt + LAST_FRACTION) or dueAt
  delays.addAt(id, route, lastScores[key][dueAt])
  alarm.ringBy(dueAt)
end

function delays.scoreOf(id, route)
  return mayExist(keyOf(route)) and tonumber(run('ZSCORE', keyOf(route), id)) or nil
end

local function updateBand(band)
  local first = ranges.under(K.dueLines, band, '1')[1]
  if first then
    run('ZADD', K.dueBands, string.sub(first, 9, 21), band)
  else
    run('ZREM', K.dueBands, band)
  end
end

-- Returns whether the command was delayed.
function delays.remove(id, route)
  local score = delays.scoreOf(id, route)
  if not score then return false end
  run('ZREM', keyOf(route), id)
  if keyOf(route) == K.rankedDelayed then
    local band = lines.bandOf(route.priority)
    run('ZREM', K.dueLines, memberOf(id, band, score))
    updateBand(band)
  end
  return true
end

local function popBand(band, count)
  local upTo = string.format('(%s\t%013d', band, now + 1)
  local members, ids = run('ZRANGEBYLEX', K.dueLines, '[' .. band .. '\t', upTo, 'LIMIT', '0', count), {}
  for index, member in ipairs(members) do
    ids[index] = string.sub(member, 26)
  end
  each('ZREM', K.dueLines, members)
  each('ZREM', K.rankedDelayed, ids)
  updateBand(band)
  return ids
end

-- Makes due commands ready, the best priority first, and as many as one script should.
function delays.promote()
  local plainBand, room = lines.bandOf(0), C.BATCH_COUNT
  local bands = mayExist(K.dueBands) and run('ZRANGEBYSCORE', K.dueBands, '-inf', nowText, 'LIMIT', '0', '5000') or {}
  bands[#bands + 1] = plainBand
  table.sort(bands)
  for _, band in ipairs(bands) do
    local ids = band == plainBand and ranges.popUpTo(K.delayed, delays.dueScore(), room) or popBand(band, room)
    local routed = #ids > 0 and routes.load(ids)
    for _, id in ipairs(ids) do
      lines.add(id, routed and routes.get(id) or nil)
    end
    room = room - #ids
    if room <= 0 then return end
  end
end

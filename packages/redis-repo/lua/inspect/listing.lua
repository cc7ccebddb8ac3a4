-- Reads the commands of a state in order. Each source gives entries with an `id` and the `cursor` that goes on after
-- it, and a cursor beyond them all if there may be more. A cursor names a place and not a count, so commands that leave
-- in front of it shift nothing. It is a word, a tab and whatever that source needs.
local SOURCES = {}

local function add(entries, id, cursor)
  entries[#entries + 1] = { id = id, cursor = cursor }
end

local function lastCursor(entries, count)
  return #entries >= count and entries[#entries].cursor or nil
end

local function addLines(entries, part, from, to, count)
  for _, member in ipairs(run('ZRANGEBYLEX', K.lines, from, to, 'LIMIT', '0', count - #entries)) do
    add(entries, string.sub(string.match(member, '^[^\t]*\t[^\t]*\t[^\t]*\t(.*)$'), 17), part .. '\t' .. member)
  end
end

-- Goes from band to band, and in each reads that tenant's line alone.
local function readyOfTenant(tenant, place, count)
  local entries, from = {}, '(' .. place
  while #entries < count do
    local first = run('ZRANGEBYLEX', K.lines, from, '+', 'LIMIT', '0', '1')[1]
    if not first then return entries end
    local band = string.match(first, '^[^\t]*\t[^\t]*')
    local line = band .. '\t' .. tenant
    local inLine = string.sub(from, 2, #line + 2) == line .. '\t'
    addLines(entries, 'low', inLine and from or '[' .. line .. '\t', '(' .. line .. '\n', count)
    from = '(' .. band .. '\n'
    if #entries < count then add(entries, '', 'low\t' .. band .. '\n') end
  end
  return entries, lastCursor(entries, count)
end

-- An id that was removed and stored again has a dead entry ahead of its real one.
local function isDeadEntry(id, index)
  if id == '' then return true end
  if not mayExist(K.stale) or run('HEXISTS', K.stale, id) == 0 then return false end
  if run('HEXISTS', K.pending, id) == 0 or lines.contains(id, routes.get(id)) then return true end
  return (run('LPOS', K.ready, id, 'RANK', '-1', 'MAXLEN', '2000') or index) ~= index
end

function SOURCES.ready(part, place, count, request)
  if request.tenant then return readyOfTenant(request.tenant, place, count) end
  local entries, plainBand = {}, '\t' .. lines.bandOf(0)
  if part == '' or part == 'high' then
    addLines(entries, 'high', part == '' and '-' or '(' .. place, '(' .. plainBand, count)
  end
  if part ~= 'low' and #entries < count then
    local popped = tonumber(run('HGET', K.meta, 'popped')) or 0
    local first = math.max(0, part == 'plain' and tonumber(place) - popped or 0)
    for offset, id in ipairs(run('LRANGE', K.ready, first, first + count - #entries - 1)) do
      add(
        entries,
        isDeadEntry(id, first + offset - 1) and '' or id,
        string.format('plain\t%d', popped + first + offset)
      )
    end
  end
  if #entries < count then addLines(entries, 'low', part == 'low' and '(' .. place or '[' .. plainBand, '+', count) end
  return entries, lastCursor(entries, count)
end

-- The rank that follows a score and an id, which need not be there any more. A member is put in for a moment to find
-- it.
local function rankAfter(key, score, id)
  if run('EXISTS', key) == 0 then return 0 end
  run('ZADD', key, score, id .. '\0')
  local rank = run('ZRANK', key, id .. '\0')
  run('ZREM', key, id .. '\0')
  return rank
end

-- As Redis sorts. Lua's own comparison of strings goes by the server's locale.
local function byScoreAndBytes(a, b)
  if a.score ~= b.score then return a.score < b.score end
  local at = 1
  while at <= #a.id and string.byte(a.id, at) == string.byte(b.id, at) do
    at = at + 1
  end
  return (string.byte(a.id, at) or -1) < (string.byte(b.id, at) or -1)
end

local function byDueTime(keys, place, count, dueScore)
  local entries = {}
  local score, id = string.match(place, '^(%S+) (.*)$')
  for _, key in ipairs(keys) do
    local first = math.max(score and rankAfter(key, score, id) or 0, run('ZCOUNT', key, '-inf', dueScore))
    local rows = run('ZRANGE', key, first, first + count - 1, 'WITHSCORES')
    for at = 1, #rows, 2 do
      add(entries, rows[at], 'due\t' .. rows[at + 1] .. ' ' .. rows[at])
      entries[#entries].score = tonumber(rows[at + 1])
    end
  end
  if #keys > 1 then table.sort(entries, byScoreAndBytes) end
  for index = #entries, count + 1, -1 do
    entries[index] = nil
  end
  return entries, lastCursor(entries, count)
end

function SOURCES.delayed(_, place, count)
  return byDueTime({ K.delayed, K.rankedDelayed }, place, count, delays.dueScore())
end

function SOURCES.waiting(_, place, count)
  return byDueTime({ K.waiting }, place, count, '-inf')
end

function SOURCES.blocked(part, place, count, request)
  local entries = {}
  if part == '' then
    for _, id in ipairs(run('HKEYS', K.ghosts)) do
      if (routes.get(id) or {}).key == '' then add(entries, id, 'key\t') end
    end
  end
  -- A tenant's ordering keys start with its name.
  local from = '(' .. (place == '' and request.tenant and request.tenant .. '\30' or place)
  local members =
    run('ZRANGEBYLEX', K.ordering, from, request.tenant and '(' .. request.tenant .. '\31' or '+', 'LIMIT', '0', count)
  for _, member in ipairs(members) do
    local id = ordering.idIn(member)
    -- The member may be a ghost's, whose id now belongs to another command.
    local route = holds.hasGhost(id) and (routes.get(id) or routes.blank())
    add(entries, route and route.key .. '\t' .. route.keyPosition .. id ~= member and '' or id, 'key\t' .. member)
  end
  return entries, #members == count and entries[#entries].cursor or nil
end

function SOURCES.running(_, place, count)
  local start, skip = string.match(place, '^(%d+) (%d+)$')
  local page, entries = run('HSCAN', K.running, start or '0', 'COUNT', math.ceil(count / 2)), {}
  for at = 1 + 2 * (skip or 0), #page[2], 2 do
    add(entries, page[2][at], string.format('scan\t%s %d', start or '0', (at + 1) / 2))
  end
  return entries, page[1] ~= '0' and 'scan\t' .. page[1] .. ' 0' or nil
end

-- As `running`, with the prefetched commands.
SOURCES.claimed = SOURCES.running

local function byFailureTime(command, from, to, count)
  local rows, entries = run(command, K.failures, from, to, 'WITHSCORES', 'LIMIT', '0', count), {}
  for at = 1, #rows, 2 do
    add(entries, rows[at], string.format('time\t(%d %s', rows[at + 1], to))
  end
  return entries, lastCursor(entries, count)
end

function SOURCES.failed(_, place, count)
  return byFailureTime('ZREVRANGEBYSCORE', string.match(place, '^%S+') or '+inf', '-inf', count)
end

-- Oldest first, up to the latest failure that there was at the first page.
function SOURCES.failedSoFar(_, place, count)
  local from, to = string.match(place, '^(%S+) (%S+)$')
  return byFailureTime(
    'ZRANGEBYSCORE',
    from or '-inf',
    to or string.format('%d', ranges.highestScore(K.failures) or 0),
    count
  )
end

function SOURCES.completed(_, place, count, request)
  local entries = {}
  local classes = request.name and { C.CLASS_COMPLETED .. request.name } or ranges.names(K.kept)
  for _, class in ipairs(classes) do
    local below = place == '' and '(' .. class .. '\n' or '(' .. class .. '\t' .. place
    local isCompleted = string.sub(class, 1, 1) == C.CLASS_COMPLETED
    for _, member in
      ipairs(isCompleted and run('ZREVRANGEBYLEX', K.kept, below, '[' .. class .. '\t', 'LIMIT', '0', count) or {})
    do
      add(entries, string.sub(member, #class + 18), 'kept\t' .. string.sub(member, #class + 2, #class + 17))
    end
  end
  table.sort(entries, function(a, b)
    return a.cursor > b.cursor
  end)
  for index = #entries, count + 1, -1 do
    entries[index] = nil
  end
  return entries, lastCursor(entries, count)
end

function listing.read(request, count)
  local part, place = string.match(request.cursor, '^(%a*)\t?(.*)$')
  return SOURCES[request.source](part, place, count, request)
end

-- The state and the head of a listed id, or nil if it does not match or does not belong to the source after all.
function listing.look(source, id, matches)
  if source == 'failed' or source == 'failedSoFar' then
    local head = states.failedHead(id)
    return head and matches(head) and 'failed', head
  elseif source == 'completed' then
    local ending = completions.read(id)
    return ending and matches(ending) and 'completed', ending
  end
  local head = id ~= '' and records.readHead(K.pending, id)
  if not head or not matches(head) then return nil end
  local state = source == 'running' and states.shown(id) or states.of(id)
  return state == (source == 'claimed' and 'running' or source) and state, head
end

-- What a summary needs beside the record's head.
function listing.factsOf(id, state, head)
  if state == 'completed' then return { state = state, ending = endings.encode(head) } end
  local _, mark = holds.ownerOf(id)
  local wakeAt = state == 'waiting' and tonumber(run('ZSCORE', K.waiting, id))
  return {
    state = state,
    cancelled = mark == C.MARK_CANCELLED or nil,
    wakeAt = wakeAt and wakeAt < math.huge and wakeAt or nil,
  }
end

-- Finds pending records that are in no place. A server can leave such records when it replays an append-only file that
-- a crash cut in the middle of a script. Another program's values are in no place either, but they are the migrator's
-- to take over, so `meta.strays` remembers how many the last whole search left.

-- Returns nil while the plain line has entries, since it cannot be searched.
local function count()
  if run('EXISTS', K.ready) == 1 then return nil end
  local placed = run('HLEN', K.running) - run('HLEN', K.ghosts) + (tonumber(run('HGET', K.meta, 'blocked')) or 0)
  for _, key in ipairs({ K.lines, K.delayed, K.rankedDelayed, K.waiting }) do
    placed = placed + run('ZCARD', key)
  end
  return run('HLEN', K.pending) - placed
end

local function isStray(id)
  local route = routes.get(id)
  return states.of(id) == 'ready' and not delays.scoreOf(id, route) and not lines.contains(id, route)
end

local function reindex(id, record)
  local route, dueAt = routes.get(id), tonumber(record.dueAt)
  if not route then
    transitions.index(id, routes.forBody(string.sub(record.value, record.bodyAt, record.extrasAt)), dueAt)
  elseif dueAt and dueAt > now then
    delays.add(id, route, dueAt)
  else
    lines.add(id, route)
  end
end

-- Searches one page of the pending hash if there are new strays. Returns whether to go on, or nil if it cannot tell
-- now.
function strays.repair()
  if run('EXISTS', K.pending) == 0 and run('HEXISTS', K.meta, 'strays') == 0 then return false end
  local found, known = count(), tonumber(run('HGET', K.meta, 'strays')) or 0
  if not found then return nil end
  if found < known then run('HSET', K.meta, 'strays', found) end
  if found <= known then
    run('HDEL', K.meta, 'search')
    return false
  end
  -- A search can pause for long, and answers only for the strays that were there when it began.
  local cursor, sought = string.match(run('HGET', K.meta, 'search') or '', '^(%d+) (%d+)$')
  sought = math.min(tonumber(sought) or found, found)
  local page = run('HSCAN', K.pending, cursor or '0', 'COUNT', mayExist(K.heads) and '2' or '200')
  for at = 1, #page[2], 2 do
    local id, record = page[2][at], records.parse(page[2][at + 1])
    if record and isStray(id) then
      reindex(id, record)
      sought = math.max(0, sought - 1)
    end
  end
  if page[1] ~= '0' and sought > 0 then
    run('HSET', K.meta, 'search', page[1] .. ' ' .. sought)
    return true
  end
  run('HDEL', K.meta, 'search')
  run('HSET', K.meta, 'strays', sought)
  -- Newer strays may lie behind the cursor.
  return true
end

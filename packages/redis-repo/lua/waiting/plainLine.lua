-- The line of ready commands with no priority and no tenant. It is a list, which is the quickest and smallest thing
-- that Redis has, but cannot be searched. So an id that is removed leaves a dead entry for claims to skip: an empty
-- string if it was near the head, and otherwise the id itself, with a count in `stale`. The empty field of `stale`
-- holds the number of dead entries. `meta.popped` counts what has left the head, which gives each entry a fixed index.
local SEARCHED = 250
local peeked, hasTurn

-- Like any line, it joins the ring at the back when it gets its first command. With no other lines, any turn will do.
function plainLine.joinRing()
  if hasTurn then return end
  hasTurn = true
  if mayExist(K.lines) and run('EXISTS', K.ready) == 0 then later('HSET', K.meta, 'plainTurn', positions.next()) end
end

function plainLine.append(id)
  plainLine.joinRing()
  later('RPUSH', K.ready, id)
end

function plainLine.prepend(id)
  plainLine.joinRing()
  later('LPUSH', K.ready, id)
  run('HINCRBY', K.meta, 'popped', '-1')
end

local function deadEntries()
  return mayExist(K.stale) and tonumber(run('HGET', K.stale, '')) or 0
end

function plainLine.size()
  return math.max(0, run('LLEN', K.ready) - deadEntries())
end

-- The live ids among the first `span` entries, up to `count` of them.
local function readLive(count, span)
  local entries = run('LRANGE', K.ready, '0', span - 1)
  local ids, counts, skipped = {}, each('HMGET', K.stale, entries), {}
  peeked = { entries = entries, isDead = {} }
  for index, id in ipairs(entries) do
    skipped[id] = (skipped[id] or 0) + 1
    peeked.isDead[index] = id == '' or skipped[id] <= (tonumber(counts[index]) or 0)
    if not peeked.isDead[index] and #ids < count then ids[#ids + 1] = id end
  end
  return ids, #entries == span or #ids == count
end

-- Returns the first `count` ids, or fewer, and whether others may follow them. Call `drop` before anything else.
function plainLine.peek(count)
  local dead = deadEntries()
  if dead == 0 then
    peeked = { entries = run('LRANGE', K.ready, '0', count - 1) }
    return peeked.entries, #peeked.entries == count
  end
  -- The dead entries may lie far back, so it reads further only if it meets some.
  local ids, goesOn = readLive(count, count + 1)
  if goesOn and (#ids < count or peeked.isDead[count + 1]) then
    return readLive(count, count + math.min(dead, C.BATCH_COUNT))
  end
  return ids, goesOn
end

-- Removes the first entries, live or dead.
function plainLine.cut(length)
  local lengthText = string.format('%d', length)
  run('LTRIM', K.ready, lengthText, '-1')
  run('HINCRBY', K.meta, 'popped', lengthText)
end

-- Removes the first `count` of the ids that `peek` returned, with the dead entries before and after them.
function plainLine.drop(count)
  local length, dead = count, 0
  hasTurn = false
  if peeked.isDead then
    for index, id in ipairs(peeked.entries) do
      if peeked.isDead[index] then
        dead = dead + 1
        if id ~= '' and run('HINCRBY', K.stale, id, '-1') <= 0 then run('HDEL', K.stale, id) end
      elseif index - dead > count then
        break
      end
    end
    length = count + dead
  end
  if length > 0 then plainLine.cut(length) end
  if not peeked.isDead then return end
  if run('HINCRBY', K.stale, '', 0 - dead) <= 0 or run('EXISTS', K.ready) == 0 then run('UNLINK', K.stale) end
end

local function tidy()
  if run('HLEN', K.pending) == 0 then
    run('HINCRBY', K.meta, 'popped', run('LLEN', K.ready))
    run('UNLINK', K.ready, K.stale)
  else
    plainLine.peek(1)
    plainLine.drop(0)
  end
end

-- `isRecord` is false for a value that another program wrote. It may have no entry, and a count for it would then
-- make a claim skip a later, real one.
function plainLine.remove(id, isRecord)
  local index = run('HEXISTS', K.stale, id) == 0 and run('LPOS', K.ready, id, 'MAXLEN', SEARCHED)
  if index then
    run('LSET', K.ready, index, '')
  elseif isRecord and run('EXISTS', K.ready) == 1 then
    run('HINCRBY', K.stale, id, '1')
  else
    return
  end
  run('HINCRBY', K.stale, '', '1')
  atEnd(tidy)
end

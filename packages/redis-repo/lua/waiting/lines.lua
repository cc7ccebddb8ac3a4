-- Where ready commands wait. A line holds, in order, the ids of one shelf, one band and one tenant:
--
--   shelf    Empty for most commands. A command whose name a worker has passed over lies on a shelf for that name,
--            and a suspect on another, so that a claim never looks at work that it cannot take.
--   band     The priority as text that sorts best first, or on a shelf for suspects the count of crashes.
--
-- The ring lists the lines that may be served, by shelf, band and turn. A line that has been served gets a new turn,
-- at the back. The lines of a tenant that is held back are out of the ring, and listed in `held` until it may go on.
-- The line with no shelf, priority or tenant is kept apart for speed (see plainLine.lua), and takes turns all the same.
--
-- The invariant: a line has a state exactly while it has ids, and is then either in the ring or in `held`.
local cached, changed = {}, {}

function lines.bandOf(priority)
  return string.format('%07d', C.MAX_PRIORITY - priority)
end

local function isPlain(route)
  return not route or (route.priority == 0 and route.tenant == '' and route.shelf == '')
end

local function nameOf(route, shelf)
  return shelf
    .. '\t'
    .. (route.crashes ~= '' and route.crashes or lines.bandOf(route.priority))
    .. '\t'
    .. route.tenant
end

local function cache(name, text)
  local turn, size = string.match(text or '', '^(%d*) (%d+)$')
  local band, tenant = string.match(name, '^([^\t]*\t[^\t]*)\t(.*)$')
  cached[name] =
    { name = name, band = band, tenant = tenant, turn = turn, savedTurn = turn, size = tonumber(size) or 0 }
end

-- A line's `turn` is nil while it is empty, and an empty string while it is held.
function lines.state(name)
  if not cached[name] then cache(name, run('HGET', K.lineStates, name)) end
  return cached[name]
end

function lines.load(names)
  for index, text in ipairs(each('HMGET', K.lineStates, names)) do
    if not cached[names[index]] then cache(names[index], text) end
  end
end

local function listedAs(line, turn)
  if turn == '' then return K.held, line.tenant .. '\t' .. line.name end
  return K.ring, line.band .. '\t' .. turn .. '\t' .. line.tenant
end

-- Writes out the states and the ring. Removals go first, so that each key gets two commands at most.
function lines.save()
  local latest = nowText .. '999'
  for line in pairs(changed) do
    if line.size <= 0 then
      line.turn, line.size = nil, 0
      later('HDEL', K.lineStates, line.name)
      later('ZREM', K.waits, line.name)
    end
    if line.savedTurn and line.savedTurn ~= line.turn then later('ZREM', listedAs(line, line.savedTurn)) end
  end
  for line in pairs(changed) do
    if line.turn then
      later('HSET', K.lineStates, line.name, string.format('%s %d', line.turn, line.size))
      local key, member = listedAs(line, line.turn)
      if line.savedTurn ~= line.turn then later('ZADD', key, '0', member) end
      -- Positions stay ahead of a clock that has gone back, and a wait must still grow.
      if line.newHead then later('ZADD', K.waits, line.newHead < latest and line.newHead or latest, line.name) end
    end
    line.savedTurn, line.newHead = line.turn, nil
  end
  changed = {}
end

local function change(line, bySize)
  line.size, changed[line] = line.size + bySize, true
  if bySize ~= 0 and line.tenant ~= '' then tenants.countReady(line.tenant, bySize) end
  atEnd(lines.save)
end

-- A member is the line's name, a tab, a position and the id.
function lines.positionIn(line, member)
  return string.sub(member, #line.name + 2, #line.name + 17)
end

function lines.idIn(line, member)
  return string.sub(member, #line.name + 18)
end

-- Makes a command ready, at the tail of its line or at the head. `route` may be nil.
function lines.add(id, route, atHead)
  offers.wakeOne()
  if isPlain(route) then
    if atHead then
      plainLine.prepend(id)
    else
      plainLine.append(id)
    end
    return
  end
  local line = lines.state(nameOf(route, route.shelf))
  local head = atHead and line.size > 0 and ranges.under(K.lines, line.name, '1')[1]
  route.position = head and positions.before(lines.positionIn(line, head)) or positions.next()
  if line.size == 0 then line.turn = route.position end
  if line.size == 0 or head then line.newHead = route.position end
  later('ZADD', K.lines, '0', line.name .. '\t' .. route.position .. id)
  routes.set(id, route)
  change(line, 1)
end

function lines.contains(id, route)
  return not isPlain(route) and run('ZSCORE', K.lines, nameOf(route, route.shelf) .. '\t' .. route.position .. id)
end

function lines.remove(id, route, isRecord)
  if isPlain(route) then return plainLine.remove(id, isRecord) end
  local line = lines.state(nameOf(route, route.shelf))
  if run('ZREM', K.lines, line.name .. '\t' .. route.position .. id) == 0 then return end
  local head = ranges.under(K.lines, line.name, '1')[1]
  line.newHead = head and lines.positionIn(line, head)
  if not head and line.tenant ~= '' then tenants.letGo(line.tenant) end
  change(line, -1)
end

-- Removes the first `count` of a line's `members`, which must go on by one if the line does. The line gets a new turn.
function lines.served(line, members, count)
  for index = 1, count do
    later('ZREM', K.lines, members[index])
  end
  local head = members[count + 1]
  if head then
    line.turn, line.newHead = positions.next(), lines.positionIn(line, head)
  end
  change(line, head and -count or -line.size)
end

-- Whether commands that would share this route's line already lie on a shelf.
function lines.hasShelved(route, shelf)
  return lines.state(nameOf(route or routes.blank(), shelf)).size > 0
end

function lines.hold(line)
  line.turn = ''
  change(line, 0)
end

-- Puts the lines that these members of `held` name back into the ring.
function lines.unhold(members)
  for _, member in ipairs(members) do
    local line = lines.state(string.match(member, '\t(.*)$'))
    if line.turn == '' then
      line.turn = positions.next()
      change(line, 0)
      offers.wakeOne()
    end
  end
end

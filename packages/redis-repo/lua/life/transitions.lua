-- The one place where a command changes its state. It `enter`s the pending hash, `leave`s it for a reason, and in
-- between goes back from a worker with `putBack`. Ordering keys, tenants, debouncing, watchers, events, retention and
-- parents all hang on these three, so a script that uses them cannot forget one.
--
-- The invariant: a pending command is in exactly one place. It is in a line, delayed, waiting, claimed or blocked.

local function place(id, route, dueAt)
  if dueAt and dueAt > now then
    delays.add(id, route, dueAt)
  else
    lines.add(id, route)
  end
end

-- Its record says when it was created or due, but how long it has been ready must be counted from here.
local function noteReadyNow(id, route)
  route.position = positions.next()
  routes.set(id, route)
end

local blockedChange = 0

local function saveBlocked()
  run('HINCRBY', K.meta, 'blocked', blockedChange)
  blockedChange = 0
end

local function countBlocked(by)
  blockedChange = blockedChange + by
  atEnd(saveBlocked)
end

-- For a command that is the first under its ordering key, or has none.
local function unblock(id)
  local route = routes.get(id)
  if not route or not route.blocked or holds.hasGhost(id) then return end
  route.blocked = false
  countBlocked(-1)
  noteReadyNow(id, route)
  place(id, route, tonumber(route.dueAt))
  watchers.changed({ id })
end

-- Returns whether a new command has to wait for another, or for the ghost of its id. It then has its place.
local function blockIfHeldUp(id, route, dueAt)
  local blocked = route and route.key ~= '' and not ordering.join(id, route)
  if not blocked and not holds.hasGhost(id) then return false end
  route = route or routes.blank()
  route.blocked, route.dueAt = true, dueAt or ''
  countBlocked(1)
  routes.set(id, route)
  return true
end

-- Finds a command that is in the pending hash, and nowhere else yet, its place. `route` may be nil.
function transitions.index(id, route, dueAt)
  if blockIfHeldUp(id, route, dueAt) then return end
  place(id, route, dueAt)
  if route then routes.set(id, route) end
end

-- Stores a command whose id is not pending. `value` is its record, and `route` comes from `routes.forBody`.
function transitions.enter(id, value, route, dueAt)
  records.save(K.pending, id, value)
  transitions.index(id, route, dueAt)
end

-- As `enter`, for a command with a route and no delay that was dispatched alone. It may go straight to a worker.
function transitions.enterAlone(id, value, route, name)
  records.save(K.pending, id, value)
  if blockIfHeldUp(id, route) then return end
  if not offers.handOverRouted(id, value, name, route.tenant) then lines.add(id, route) end
  routes.set(id, route)
end

-- As `enter`, for a command that has only been taken out of its place, and keeps its route.
function transitions.reenter(id, value, dueAt)
  records.save(K.pending, id, value)
  place(id, routes.get(id), dueAt)
end

-- Later commands of its name may have been set aside while it was claimed, and it must stay ahead of them.
local function shelveWithItsName(id, route)
  local head = mayExist(K.lines) and (not route or route.shelf == '') and records.readHead(K.pending, id)
  if not head or not lines.hasShelved(route, C.SHELF_NAME .. head.name) then return route end
  route = route or routes.blank()
  route.shelf = C.SHELF_NAME .. head.name
  return route
end

-- A claimed command goes back. `how` has one of `dueAt` (for a retry), `wakeAt` (for a wait) or nothing (to the head of
-- its line), and may have the `record` as it is to be stored. Its count of crashes decides whether it is a suspect.
function transitions.putBack(id, how)
  local route, record = routes.get(id), how.record
  holds.release({ id })
  if record then records.save(K.pending, id, records.format(record)) end
  local crashes = record and tonumber(record.crashes) or 0
  if crashes >= C.SUSPECT_CRASHES then
    route = route or routes.blank()
    route.shelf, route.crashes = C.SHELF_SUSPECTS .. record.name, string.format('%07d', crashes)
  elseif route and (how.dueAt or how.wakeAt) then
    route.shelf, route.crashes, route.position = '', '', ''
    routes.set(id, route)
  end
  if how.wakeAt then
    later('ZADD', K.waiting, how.wakeAt, id)
    if how.wakeAt < math.huge then alarm.ringBy(how.wakeAt) end
  elseif how.dueAt then
    place(id, route, how.dueAt)
  else
    lines.add(id, shelveWithItsName(id, route), true)
  end
  watchers.changed({ id })
end

-- A command that has just been taken out of `waiting` goes ahead of new ones, so that work under way gets finished.
function transitions.resume(id)
  local route = routes.get(id) or routes.blank()
  noteReadyNow(id, route)
  lines.add(id, route, true)
  watchers.changed({ id })
end

-- Takes a command that is not claimed out of the place where it waits. It must leave or be claimed next.
function transitions.unindex(id, isRecord)
  local route = routes.get(id)
  if route and route.blocked then
    countBlocked(-1)
  elseif not (mayExist(K.waiting) and run('ZREM', K.waiting, id) == 1) and not delays.remove(id, route) then
    lines.remove(id, route, isRecord)
  end
end

local function leaveKey(id, route)
  local following = route.key ~= '' and ordering.leave(id, route)
  if following then unblock(following) end
end

-- Commands that are neither claimed nor indexed leave the pending hash. `given` holds an ending for each (see
-- endings.lua), and is nil if they all succeeded and nobody needs to know more.
function transitions.leave(ids, given)
  if #ids == 0 then return end
  records.drop(K.pending, ids)
  if routes.load(ids) then
    for _, id in ipairs(ids) do
      local route = routes.get(id)
      if route then
        routes.set(id, nil)
        if route.debounce ~= '' then admission.forgetDebounce(id, route) end
        -- A ghost keeps its key. A later command with a ghost's id is blocked, and gives up its own.
        if route.blocked or not holds.hasGhost(id) then leaveKey(id, route) end
      end
    end
  end
  if given then
    endings.record(ids, given)
  else
    details.drop(ids)
  end
end

-- The handler of a command that an operator removed has ended, so whatever waited for that may go.
function transitions.endGhost(id)
  leaveKey(id, holds.releaseGhost(id))
  local route = routes.get(id)
  if route and ordering.isFirst(id, route) then unblock(id) end
end

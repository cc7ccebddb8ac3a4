-- Claimed commands. `running` maps each id to its lease, followed by a mark once an operator has stepped in:
--
--   cancelled   The record stays until the handler has ended.
--   ghost       The record is gone, but the handler may still be running. Until it has ended the command keeps its
--               ordering key, its id and its place under the limits. `ghosts` holds the route that it had.
--
-- `aborts` lists both kinds by lease, for the worker's next exchange to find.

-- Returns the lease and the mark, which may be empty, or nil if the id is not claimed.
function holds.parse(owner)
  if not owner then return nil end
  return string.match(owner, '^(%w*)(.*)$')
end

function holds.ownerOf(id)
  return holds.parse(run('HGET', K.running, id))
end

function holds.hasGhost(id)
  return mayExist(K.ghosts) and run('HEXISTS', K.ghosts, id) == 1
end

-- Notes that a lease has the commands. Every claim comes through here: the general exchange's by way of `take`, and
-- those of the short exchange and of a handoff directly. It must gather no writes.
function holds.note(ids, lease)
  if #ids == 1 then return run('HSET', K.running, ids[1], lease) end
  -- A long value takes the hash out of its compact encoding, in which every lookup is a scan.
  local widen = #ids >= 32
  if widen then run('HSET', K.running, '', string.rep('-', 65)) end
  local fields = {}
  for index = 1, #ids do
    fields[2 * index - 1], fields[2 * index] = ids[index], lease
  end
  run('HSET', K.running, unpack(fields))
  if widen then run('HDEL', K.running, '') end
end

-- `counts` says how many of the commands each tenant has. The caller knows, which spares reading their routes.
function holds.take(ids, lease, counts)
  if #ids == 0 then return end
  holds.note(ids, lease)
  for tenant, count in pairs(counts) do
    tenants.started(tenant, count)
  end
  if mayExist(K.watchers) then watchers.changed(ids) end
end

function holds.release(ids)
  if #ids == 0 then return end
  each('HDEL', K.running, ids)
  if mayExist(K.progress) then each('HDEL', K.progress, ids) end
  if meta.limits then offers.wakeOne() end
  if not mayExist(K.tenantRunning) or not routes.load(ids) then return end
  for _, id in ipairs(ids) do
    local route = routes.get(id)
    if route and route.tenant ~= '' then tenants.ended(route.tenant) end
  end
end

local function abort(id, mark)
  local lease = holds.ownerOf(id)
  run('HSET', K.running, id, lease .. mark)
  run('ZADD', K.aborts, '0', lease .. '\t' .. id)
  leases.wake(lease)
end

-- Returns false if it had been cancelled before.
function holds.cancel(id)
  local _, mark = holds.ownerOf(id)
  if mark ~= '' then return false end
  abort(id, C.MARK_CANCELLED)
  watchers.changed({ id })
  return true
end

function holds.makeGhost(id)
  abort(id, C.MARK_GHOST)
  run('HSET', K.ghosts, id, routes.format(routes.get(id) or routes.blank()))
  if mayExist(K.progress) then run('HDEL', K.progress, id) end
end

-- Returns the route that the command had.
function holds.releaseGhost(id)
  local text = run('HGET', K.ghosts, id)
  local route = text and routes.parse(text) or routes.blank()
  run('HDEL', K.ghosts, id)
  run('HDEL', K.running, id)
  if route.tenant ~= '' then tenants.ended(route.tenant) end
  if meta.limits then offers.wakeOne() end
  return route
end

-- Lets go of a command that has a mark, now that its handler has ended or its lease has.
function holds.endAborted(id, lease, mark)
  run('ZREM', K.aborts, lease .. '\t' .. id)
  if mark == C.MARK_GHOST then return transitions.endGhost(id) end
  local record = records.read(K.pending, id) or records.wrap('')
  holds.release({ id })
  transitions.leave({ id }, { endings.forRecord('cancelled', record) })
end

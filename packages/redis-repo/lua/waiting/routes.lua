-- A route says where a pending command waits, so that no script has to read its record to find it. A command with no
-- priority, tenant or key has none unless it was set aside. Routes are cached, and written once when the script ends.
--
--   priority, tenant     From the record.
--   key, keyPosition     Its ordering key with its scope, and its place under that key (see ordering.lua).
--   blocked, dueAt       Whether it waits for another command to end, and when it is due once that has.
--   shelf, crashes       Its shelf (see lines.lua) and, on a shelf for suspects, its count of crashes.
--   position             Its place in its line. In the plain line it only tells when it became ready.
--   debounce             Its debounce key with its scope.
local PATTERN = '^(%-?%d+)\t([^\t]*)\t([^\t]*)\t(%d*)\t(%d?)\t(%d*)\t([^\t]*)\t(%d*)\t(%d*)\t(.*)$'
local cache, changed = {}, {}

function routes.parse(text)
  local priority, tenant, key, keyPosition, blocked, dueAt, shelf, crashes, position, debounce =
    string.match(text, PATTERN)
  return {
    priority = tonumber(priority),
    tenant = tenant,
    key = key,
    keyPosition = keyPosition,
    blocked = blocked == '1',
    dueAt = dueAt,
    shelf = shelf,
    crashes = crashes,
    position = position,
    debounce = debounce,
  }
end

function routes.format(route)
  return string.format('%d', route.priority)
    .. '\t'
    .. route.tenant
    .. '\t'
    .. route.key
    .. '\t'
    .. route.keyPosition
    .. (route.blocked and '\t1\t' or '\t\t')
    .. route.dueAt
    .. '\t'
    .. route.shelf
    .. '\t'
    .. route.crashes
    .. '\t'
    .. route.position
    .. '\t'
    .. route.debounce
end

function routes.blank()
  return {
    priority = 0,
    tenant = '',
    key = '',
    keyPosition = '',
    blocked = false,
    dueAt = '',
    shelf = '',
    crashes = '',
    position = '',
    debounce = '',
  }
end

-- From the first two fields of a record's body. Returns nil for a command that needs no route.
function routes.forBody(body)
  local priority, keys = string.match(body, '^(%-?%d*)\t([^\t]*)')
  if keys == '' and (tonumber(priority) or 0) == 0 then return nil end
  local orderingKey, tenant, implied = string.match(keys, '^([^\31]*)\31?([^\31]*)\31?(.*)$')
  local route, scope = routes.blank(), tenant == '' and '' or tenant .. '\30'
  route.priority, route.tenant = tonumber(priority) or 0, tenant
  if orderingKey ~= '' then
    route.key = scope .. orderingKey
  elseif implied ~= '' then
    route.key = scope .. '\31' .. implied
  end
  if string.sub(implied, 1, 1) == C.IMPLIED_DEBOUNCE then route.debounce = scope .. implied end
  return route
end

-- Returns nil for a command that has none.
function routes.get(id)
  if cache[id] == nil then
    local text = mayExist(K.routing) and run('HGET', K.routing, id)
    cache[id] = text and routes.parse(text)
  end
  return cache[id] or nil
end

-- Reads many at once. Returns false if the queue has no routes at all.
function routes.load(ids)
  if not mayExist(K.routing) then return false end
  local unread = {}
  for _, id in ipairs(ids) do
    if cache[id] == nil then unread[#unread + 1] = id end
  end
  for index, text in ipairs(each('HMGET', K.routing, unread)) do
    cache[unread[index]] = text and routes.parse(text)
  end
  return true
end

local function save()
  for id in pairs(changed) do
    if not cache[id] then later('HDEL', K.routing, id) end
  end
  for id in pairs(changed) do
    if cache[id] then later('HSET', K.routing, id, routes.format(cache[id])) end
  end
  changed = {}
end

-- Call it after every change to a route. With nil, it removes the route.
function routes.set(id, route)
  cache[id], changed[id], touched[K.routing] = route or false, true, true
  atEnd(save)
end

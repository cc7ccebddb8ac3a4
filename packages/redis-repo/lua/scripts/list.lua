-- One page of the commands of a `source` (see listing.lua) that match a filter. Replies with the next cursor, and then
-- the id, facts as JSON and the record's head for each command. With `idsOnly` the last two are empty.
local request = cjson.decode(ARGV[1])
local source, limit = request.source, request.limit
local filtered = request.name or request.group or request.tenant
server.evenWhenFull()
-- A due command is listed at the place where it will run.
if source == 'ready' then delays.promote() end
local exact = not filtered and source ~= 'blocked' and source ~= 'running' and not mayExist(K.stale)
local entries, beyond = listing.read(request, exact and limit + 1 or C.BATCH_COUNT)

local function matches(head)
  if (request.name or head.name) ~= head.name or (request.group and request.group ~= head.group) then return false end
  return not request.tenant or request.tenant == string.match(head.keys or '', '^[^\31]*\31([^\31]*)')
end

local reply, seen, count = { beyond or '' }, {}, 0
for index, entry in ipairs(entries) do
  if count == limit or records.overBudget() then
    reply[1] = entries[index - 1].cursor
    break
  end
  local id = entry.id
  local state, head = listing.look(source, id, matches)
  if state and not seen[id] then
    seen[id], count = true, count + 1
    reply[#reply + 1] = id
    reply[#reply + 1] = request.idsOnly and '' or cjson.encode(listing.factsOf(id, state, head))
    reply[#reply + 1] = (request.idsOnly or state == 'completed') and '' or records.headText(head)
  end
end
return reply

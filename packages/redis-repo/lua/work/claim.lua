-- Claims ready commands for one lease, bounded in count and in bytes. A claim is a table with the `lease`, the `names`
-- that its worker handles, and the `ids` and `texts` of what it has so far. A large record's text is left empty, for
-- the worker to read afterwards.
-- Time enough for a woken worker's round trip.
local GIVE_WAY_MS = 100
local NAME = '^k1\t%d+\t%d*\t%d*\t%d*\t[^\t]*\t[^\t]*\t[^\t]*\t[^\t]*\t([^\t]*)'

-- A value that is not a command has no name. Any worker takes it, to fail it.
local function handles(taking, name)
  if taking.handles[name] == nil then taking.handles[name] = name == '' or offers.handles(taking.names, name) end
  return taking.handles[name]
end

-- The shelves with lines in the ring: those that this worker takes from, those of its suspects, and others' names.
local function surveyShelves(taking)
  local own, suspect, foreign = {}, {}, {}
  if not mayExist(K.ring) and not mayExist(K.lines) then return own, suspect, foreign end
  lines.save()
  for _, shelf in ipairs(ranges.names(K.ring)) do
    local kind, name = string.sub(shelf, 1, 1), string.sub(shelf, 2)
    local list = handles(taking, name) and (kind == C.SHELF_SUSPECTS and suspect or own)
      or kind == C.SHELF_NAME and foreign
    if list then list[#list + 1] = shelf end
  end
  return own, suspect, foreign
end

-- A command is set aside if this worker cannot run it, or if it would overtake others of its name that were.
local function mustSetAside(taking, id, name, shelved)
  if not handles(taking, name) then return true end
  if not shelved[name] then return false end
  local route = routes.get(id)
  return (not route or route.shelf == '') and lines.hasShelved(route, C.SHELF_NAME .. name)
end

-- Takes one choice of ready commands. Returns how much work it did for nothing, after which another round is worth it.
local function takeRound(taking, prefixes, withPlain, wanted, looked)
  local choice, shelved = turns.choose(prefixes, withPlain, looked), {}
  for _, shelf in ipairs(withPlain and prefixes or {}) do
    shelved[string.sub(shelf, 2)] = shelf ~= ''
  end
  local chosen = choice.ids
  local texts, sizes = records.readSmall(chosen)
  local ids, taken, missing, aside, count, used = taking.ids, taking.texts, {}, {}, #taking.ids, 0
  local before, match, known, anyShelved = count, string.match, taking.handles, #prefixes > 0
  local from, counts = choice.from, {}
  while used < #chosen and count < wanted and taking.bytes < C.BATCH_BYTES do
    used = used + 1
    local id, text, size = chosen[used], texts[used], sizes[used]
    local name = text and (match(text, NAME) or '')
    if not text then
      missing[#missing + 1] = id
    elseif (anyShelved or not known[name]) and mustSetAside(taking, id, name, shelved) then
      aside[#aside + 1] = { id = id, name = name }
    else
      count = count + 1
      ids[count], taken[count] = id, size and '' or text
      if size then taking.bytes = taking.bytes + size end
      local tenant = from and from[used].tenant or ''
      if tenant ~= '' then counts[tenant] = (counts[tenant] or 0) + 1 end
    end
  end
  turns.take(choice, used)
  holds.take(before == 0 and ids or { unpack(ids, before + 1) }, taking.lease, counts)
  for _, command in ipairs(aside) do
    local route = routes.get(command.id) or routes.blank()
    route.shelf = C.SHELF_NAME .. command.name
    lines.add(command.id, route)
  end
  -- An entry with no record is dropped.
  transitions.leave(missing)
  return #aside + #missing + choice.heldBack
end

local function takeReady(taking, wanted)
  local wasted = 0
  while #taking.ids < wanted and taking.bytes < C.BATCH_BYTES and wasted < C.BATCH_COUNT do
    -- Behind one command for another service there are usually many.
    local looked = wasted > 0 and math.max(wanted - #taking.ids, C.BATCH_COUNT / 2) or wanted - #taking.ids
    local extra = takeRound(taking, (surveyShelves(taking)), true, wanted, looked)
    if extra == 0 then return end
    wasted = wasted + extra + 5
  end
end

local function takeSuspects(taking, wanted, crashes)
  local _, shelves = surveyShelves(taking)
  for index, shelf in ipairs(shelves) do
    shelves[index] = string.format('%s\t%07d', shelf, crashes)
  end
  if #shelves > 0 and #taking.ids < wanted then takeRound(taking, shelves, false, wanted, wanted - #taking.ids) end
end

local function describeSuspects(shelves)
  local summary
  for _, shelf in ipairs(shelves) do
    local crashes, tenant = string.match(ranges.under(K.ring, shelf, '1')[1], '\t(%d+)\t%d+\t(.*)$')
    summary = summary or { waiting = 0, crashes = math.huge }
    summary.waiting = summary.waiting + ranges.countUnder(K.lines, shelf)
    if tonumber(crashes) < summary.crashes then
      local since = tonumber(run('ZSCORE', K.waits, shelf .. '\t' .. crashes .. '\t' .. tenant)) or 0
      summary.crashes, summary.waitedMs = tonumber(crashes), math.max(0, now - math.floor(since / 1000))
    end
  end
  return summary
end

-- A worker settles and claims in one step, so under a limit it would keep all the room that its commands leave, and
-- another service's commands would wait for its whole backlog. So when such commands are ready and a worker for them is
-- idle, that worker gets the next claim. `meta.nextClaim` names it, and the time until which the others wait for it.
local function mustGiveWay(taking)
  if not mayExist(K.lines) then return false end
  local chosen, untilMs = string.match(run('HGET', K.meta, 'nextClaim') or '', '^(%w+) (%d+)$')
  local waitMs = (tonumber(untilMs) or 0) - now
  if chosen and chosen ~= taking.lease and waitMs > 0 and waitMs <= GIVE_WAY_MS then return true end
  if chosen then run('HDEL', K.meta, 'nextClaim') end
  if chosen then return false end
  local _, _, foreign = surveyShelves(taking)
  for _, shelf in ipairs(foreign) do
    chosen = offers.wakeFor(string.sub(shelf, 2))
    if chosen then
      run('HSET', K.meta, 'nextClaim', string.format('%s %d', chosen, now + GIVE_WAY_MS))
      timers.set('claim', '', now + GIVE_WAY_MS)
      return true
    end
  end
  return false
end

function claim.start(lease, names)
  return { lease = lease, names = names, handles = {}, ids = {}, texts = {}, bytes = 0 }
end

-- Whether each text is the record of a command with one of these names.
function claim.handlesAll(names, texts)
  local match, known = string.match, nil
  for index = 1, #texts do
    local name = texts[index] and match(texts[index], NAME)
    if not name or (name ~= known and not offers.handles(names, name)) then return false end
    known = name
  end
  return true
end

function claim.encodeIds(ids)
  return #ids > 0 and cjson.encode(ids) or '[]'
end

-- Only a corrupt record holds a newline, and none holds one followed by the lease's id.
function claim.join(lease, texts)
  return table.concat(texts, '\n' .. string.sub(lease, -C.BOUNDARY_LENGTH))
end

-- Adds commands that the lease holds already, but whose claim its worker has not heard of.
function claim.resend(taking, ids)
  local owners, texts, sizes = each('HMGET', K.running, ids), records.readSmall(ids)
  for index, id in ipairs(ids) do
    if holds.parse(owners[index]) == taking.lease then
      taking.ids[#taking.ids + 1], taking.texts[#taking.texts + 1] = id, not sizes[index] and texts[index] or ''
    end
  end
end

function claim.only(taking, id)
  local record, isRecord = records.read(K.pending, id)
  local state = record and states.of(id)
  if state ~= 'ready' and state ~= 'delayed' then return end
  transitions.unindex(id, isRecord)
  taking.ids[#taking.ids + 1], taking.texts[#taking.texts + 1] = id, record.value
  local tenant = (routes.get(id) or routes.blank()).tenant
  holds.take({ id }, taking.lease, tenant ~= '' and { [tenant] = 1 } or {})
  if limits.current().rate then windows.count('', 1) end
end

-- Claims what an exchange asks for, and wakes another worker for what it leaves. Returns whether this worker could
-- claim more now, and a summary of the suspects that are left for it.
function claim.ready(taking, request, limited)
  if mayExist(K.held) then tenants.letGoPending() end
  local before, room, opensAt = #taking.ids, math.huge, nil
  local given = meta.limits and limits.current()
  if given then
    room, opensAt = limits.room('', given, given.concurrency and run('HLEN', K.running))
  end
  if limited and room > 0 and mustGiveWay(taking) then
    offers.forgetWakes(taking.lease)
    return false
  end
  local wanted = math.min(request.count + (limited and 0 or request.ahead), before + room)
  if request.suspects then
    takeSuspects(taking, math.min(wanted, before + request.suspects.count), request.suspects.crashes)
  end
  takeReady(taking, wanted)
  local started = #taking.ids - before
  if started > 0 and given and given.rate then windows.count('', started) end
  offers.forgetWakes(taking.lease)
  local own, suspect, foreign = surveyShelves(taking)
  if started >= room then
    if opensAt then timers.set('claim', '', opensAt) end
    return false, describeSuspects(suspect)
  end
  local plainWaits = run('EXISTS', K.ready) == 1
  for _, shelf in ipairs(own) do
    offers.wakeOne(shelf ~= '' and string.sub(shelf, 2) or nil)
  end
  for _, shelf in ipairs(foreign) do
    offers.wakeOne(string.sub(shelf, 2))
  end
  if plainWaits then offers.wakeOne() end
  return plainWaits or #own > 0, describeSuspects(suspect)
end

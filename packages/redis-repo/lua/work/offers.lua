-- Idle workers. One that has free slots leaves an offer, which lasts until its next exchange. A dispatch then claims
-- its command for that worker and sends it along, which saves the worker a round trip and the server a script. Any
-- other new work closes an offer and wakes its worker.
--
-- A message can be lost, so an offer lists the ids that were handed over, and a closed one is kept in `holdings` until
-- the worker's next exchange has picked up what it missed. An offer is these fields, joined by tabs:
--
--   credit (how many more it takes), handed (how many it has had), the sequence of its exchange, leaseMs, the
--   worker's channel, the handed ids as JSON strings with commas between them, and the names that the worker handles.
--
-- A lone dispatch runs most of this module, so an offer stays text and is not parsed into a table.
local PATTERN = '^(%d+)\t(%d+)\t(%d+)\t(%d+)\t([^\t]*)\t([^\t]*)(\t.*)$'
local wakeAny, wakeEveryone, wakeNames, except

-- Opens the offer that an exchange asks for, if it has slots left. Returns how many commands may be handed over.
function offers.openAfter(request, names, claimed)
  if not request.offer or claimed >= request.count then return nil end
  local credit = request.offer == 'handoff' and request.count - claimed or 0
  local counts = string.format('%d\t0\t%d\t%d\t', credit, request.sequence, request.leaseMs)
  run('HSET', K.offers, request.lease, counts .. request.channel .. '\t' .. names)
  return credit
end

-- The ids that were handed over under an offer, if there is one.
function offers.handedUnder(offer)
  if not offer then return {} end
  local _, _, _, _, _, idsText = string.match(offer, PATTERN)
  return cjson.decode('[' .. idsText .. ']')
end

-- Returns the worker's channel.
local function close(lease, offer)
  local _, handed, _, _, channel = string.match(offer, PATTERN)
  run('HDEL', K.offers, lease)
  if handed ~= '0' then run('HSET', K.holdings, lease .. ':offer', offer) end
  return channel
end

-- `names` is a list with a tab before and after each name.
function offers.handles(names, name)
  return string.find(names, '\t' .. name .. '\t', 1, true) ~= nil
end

-- Calls `use` with one lease and its offer after another, and with the further arguments, until it returns true. Three
-- are tried at random before all are read. Returns whether one was used, and whether there were any.
local function findOffer(use, ids, values, names)
  local fields = run('HRANDFIELD', K.offers, '3', 'WITHVALUES')
  for round = 1, 2 do
    local count = #fields / 2
    -- Redis gives a small hash in its own order, so the search starts at a place that changes with the time.
    for step = 1, count do
      local at = 1 + 2 * ((now + step) % count)
      if fields[at] ~= except and use(fields[at], fields[at + 1], ids, values, names) then return true, true end
    end
    if round == 2 or count < 3 then return false, count > 0 end
    fields = run('HRANDFIELD', K.offers, C.BATCH_COUNT, 'WITHVALUES')
  end
end

-- Returns whether the worker heard it. If not, it is dead or on another node of a cluster, and the next is woken too.
-- One that has let its alarm pass may be blocked, and does not count either.
local function wake(lease, offer)
  return server.post(close(lease, offer), lease, '') and lease ~= alarm.lateKeeper()
end

local function wakeWorkers()
  if wakeEveryone or wakeAny then
    findOffer(function(lease, offer)
      return wake(lease, offer) and not wakeEveryone
    end)
  end
  for name in pairs(wakeNames or {}) do
    offers.wakeFor(name)
  end
  wakeAny, wakeEveryone, wakeNames = false, false, nil
end

-- For a worker that cannot hear. What it may have been woken for goes to another.
function offers.withdraw(lease)
  local offer = run('HGET', K.offers, lease)
  -- It finds that out when it can hear again.
  if offer then wake(lease, offer) end
  if run('EXISTS', K.ready, K.ring) > 0 then offers.wakeOne() end
end

-- Wakes an idle worker that handles a name, and returns its lease.
function offers.wakeFor(name)
  local woken
  findOffer(function(lease, offer)
    woken = offers.handles((select(7, string.match(offer, PATTERN))), name) and wake(lease, offer) and lease
    return woken
  end)
  return woken
end

-- With a name, it wakes a worker that handles that name.
function offers.wakeOne(name)
  if name then
    wakeNames = wakeNames or {}
    wakeNames[name] = true
  else
    wakeAny = true
  end
  atEnd(wakeWorkers)
end

-- As `wakeOne`, for a script that gathers no writes.
function offers.wakeOneAtOnce()
  findOffer(wake)
end

function offers.wakeAll()
  wakeEveryone = true
  atEnd(wakeWorkers)
end

-- For an exchange, which claims what it has made ready and then says itself whether another worker is needed.
function offers.forgetWakes(lease)
  wakeAny, except = false, lease
end

-- The first handoff of an offer makes sure that the worker listens, and starts its lease's time. After that it is
-- enough that the last message was heard.
local function handOver(lease, offer, ids, values, names)
  local credit, handed, sequence, leaseMs, channel, earlierIds, handled = string.match(offer, PATTERN)
  local count, left = #ids, credit - #ids
  if left < 0 then return false end
  for index = 1, #names do
    if not offers.handles(handled, names[index]) then return false end
  end
  if handed == '0' then
    if not server.isListening(channel) then return false end
    run('ZADD', K.leases, 'NX', string.format('%d', now + leaseMs), lease)
  else
    earlierIds = earlierIds .. ','
  end
  holds.note(ids, lease)
  local idsText = cjson.encode(ids)
  local header = sequence .. '\t' .. handed .. '\t' .. nowText .. '\t' .. idsText .. '\n'
  local heard = server.post(channel, lease, header, count == 1 and values[1] or table.concat(values, '\n'))
  offer = string.format('%d\t%d\t', left, handed + count)
    .. sequence
    .. '\t'
    .. leaseMs
    .. '\t'
    .. channel
    .. '\t'
    .. earlierIds
    .. string.sub(idsText, 2, -2)
    .. handled
  if left > 0 and heard then
    run('HSET', K.offers, lease, offer)
  else
    close(lease, offer)
  end
  return true
end

-- Under a limit or a pause, or once something has fallen due, only an exchange may decide what runs next.
local function allowsHandoff()
  return not meta.limits and not server.isPaused() and not alarm.lateKeeper()
end

-- Hands a new command with a route to an idle worker, if nothing waits before it and nothing holds it back. Returns
-- whether it did.
function offers.handOverRouted(id, value, name, tenant)
  if #value > C.HANDOFF_BYTES or not allowsHandoff() then return false end
  if tenant ~= '' and mayExist(K.tenantRules) then return false end
  if run('EXISTS', K.ready) + run('EXISTS', K.lines) > 0 then return false end
  if not findOffer(handOver, { id }, { value }, { name }) then return false end
  if tenant ~= '' then tenants.started(tenant, 1) end
  return true
end

-- Makes new commands with no route ready, given their records and names. They go straight to one worker if nothing
-- waits before them and nothing holds them back.
function offers.deliver(ids, values, names)
  local NOTHING, OTHER_LINES_ONLY = 0, 1
  -- A key that is named twice counts twice, so one call tells the four cases apart.
  local waiting, anyOffers = run('EXISTS', K.ready, K.ready, K.lines), true
  if waiting == NOTHING and allowsHandoff() then
    local bytes, found = 0, false
    for index = 1, #values do
      bytes = bytes + #values[index]
    end
    if bytes <= C.HANDOFF_BYTES then
      found, anyOffers = findOffer(handOver, ids, values, names)
    end
    if found then return end
  elseif waiting == OTHER_LINES_ONLY then
    -- The plain line joins the ring at the back, as in `plainLine.joinRing`.
    run('HSET', K.meta, 'plainTurn', positions.nextAtOnce())
  end
  run('RPUSH', K.ready, unpack(ids))
  if anyOffers and not meta.paused then findOffer(wake) end
end

-- Idle workers. One that has free slots leaves an offer, which lasts until its next exchange. A dispatch then claims
-- its command for that worker and sends it along, which saves the worker a round trip and the server a script. Any
-- other new work closes an offer and wakes its worker.
--
-- A message can be lost, so an offer lists the ids that were handed over, and a closed one is kept in `holdings` until
-- the worker's next exchange has picked up what it missed. An offer is these fields, joined by tabs:
--
--   credit (how many more it takes), handed (how many it has had), the sequence of its exchange, leaseMs, the
--   worker's channel, the handed ids as JSON strings with commas between them, and the names that the worker handles.
local PATTERN = '^(%d+)\t(%d+)\t(%d+)\t(%d+)\t([^\t]*)\t([^\t]*)(\t.*)$'
local SAMPLE = '3'
local wakeAny, wakeEveryone, wakeNames, except

function offers.parse(lease, text)
  local credit, handed, sequence, leaseMs, channel, ids, names = string.match(text, PATTERN)
  return {
    lease = lease, credit = tonumber(credit), handed = tonumber(handed), sequence = sequence, leaseMs = leaseMs,
    channel = channel, ids = ids, names = names,
  }
end

local function format(offer)
  local head = string.format('%d\t%d\t%d\t%d\t', offer.credit, offer.handed, offer.sequence, offer.leaseMs)
  return head .. offer.channel .. '\t' .. offer.ids .. offer.names
end

local function save(offer)
  run('HSET', K.offers, offer.lease, format(offer))
end

-- Opens the offer that an exchange asks for, if it has slots left. Returns how many commands may be handed over.
function offers.openAfter(request, names, claimed)
  if not request.offer or claimed >= request.count then return nil end
  local credit = request.offer == 'handoff' and request.count - claimed or 0
  save({
    lease = request.lease, credit = credit, handed = 0, sequence = request.sequence,
    leaseMs = request.leaseMs, channel = request.channel, ids = '', names = names,
  })
  return credit
end

-- The ids that were handed over under an offer, if there is one.
function offers.handedUnder(text)
  return text and cjson.decode('[' .. select(6, string.match(text, PATTERN)) .. ']') or {}
end

local function close(offer)
  run('HDEL', K.offers, offer.lease)
  if offer.handed > 0 then run('HSET', K.holdings, offer.lease .. ':offer', format(offer)) end
end

-- `names` is a list with a tab before and after each name.
function offers.handles(names, name)
  return string.find(names, '\t' .. name .. '\t', 1, true) ~= nil
end

-- Calls `use` with one offer after another, and with the further arguments, until it returns true. A few are tried at
-- random before all are read. Returns whether one was used, and whether there were any.
local function findOffer(use, ...)
  local fields = run('HRANDFIELD', K.offers, SAMPLE, 'WITHVALUES')
  for round = 1, 2 do
    -- Redis gives a small hash in its own order, so the search starts at a place that changes with the time.
    for step = 0, #fields / 2 - 1 do
      local at = 1 + 2 * ((now + step) % (#fields / 2))
      if fields[at] ~= except and use(offers.parse(fields[at], fields[at + 1]), ...) then return true, true end
    end
    if round == 2 or #fields < 2 * SAMPLE then return false, #fields > 0 end
    fields = run('HRANDFIELD', K.offers, C.BATCH_COUNT, 'WITHVALUES')
  end
end

-- Returns whether the worker heard it. If not, it is dead or on another node of a cluster, and the next is woken too.
local function wake(offer)
  close(offer)
  return server.post(offer.channel, offer.lease, '')
end

local function wakeWorkers()
  if wakeEveryone or wakeAny then
    findOffer(function(offer) return wake(offer) and not wakeEveryone end)
  end
  for name in pairs(wakeNames or {}) do offers.wakeFor(name) end
  wakeAny, wakeEveryone, wakeNames = false, false, nil
end

-- For a worker that cannot hear. What it may have been woken for goes to another.
function offers.withdraw(lease)
  local text = run('HGET', K.offers, lease)
  if text then close(offers.parse(lease, text)) end
  if run('EXISTS', K.ready, K.ring) > 0 then offers.wakeOne() end
  -- It finds that out when it can hear again.
  if text then server.post(offers.parse(lease, text).channel, lease, '') end
end

-- Wakes an idle worker that handles a name, and returns its lease.
function offers.wakeFor(name)
  local woken
  findOffer(function(offer)
    woken = offers.handles(offer.names, name) and wake(offer) and offer.lease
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
local function handOver(offer, ids, values, names)
  if offer.credit < #ids then return false end
  for index = 1, #names do
    if not offers.handles(offer.names, names[index]) then return false end
  end
  local lease, isFirst, idsText = offer.lease, offer.handed == 0, cjson.encode(ids)
  if isFirst and not server.isListening(offer.channel) then return false end
  if isFirst then run('ZADD', K.leases, 'NX', string.format('%d', now + offer.leaseMs), lease) end
  holds.note(ids, lease)
  local header = string.format('%s\t%d\t%s\t%s\n', offer.sequence, offer.handed, nowText, idsText)
  local heard = server.post(offer.channel, lease, header, #values == 1 and values[1] or table.concat(values, '\n'))
  offer.ids = offer.ids .. (isFirst and '' or ',') .. string.sub(idsText, 2, -2)
  offer.credit, offer.handed = offer.credit - #ids, offer.handed + #ids
  if offer.credit > 0 and heard then save(offer) else close(offer) end
  return true
end

-- Makes new commands with no route ready, given their records and names. They go straight to one worker if nothing
-- waits before them and nothing holds them back.
function offers.deliver(ids, values, names)
  local NOTHING, OTHER_LINES_ONLY = 0, 1
  -- A key that is named twice counts twice, so one call tells the four cases apart.
  local waiting, anyOffers = run('EXISTS', K.ready, K.ready, K.lines), true
  if waiting == NOTHING and not meta.limits and not server.isPaused() then
    local bytes, found = 0, false
    for index = 1, #values do bytes = bytes + #values[index] end
    if bytes <= C.HANDOFF_BYTES then found, anyOffers = findOffer(handOver, ids, values, names) end
    if found then return end
  elseif waiting == OTHER_LINES_ONLY then
    -- The plain line joins the ring at the back, as in `plainLine.joinRing`.
    run('HSET', K.meta, 'plainTurn', positions.nextAtOnce())
  end
  run('RPUSH', K.ready, unpack(ids))
  if anyOffers and not meta.paused then findOffer(wake) end
end

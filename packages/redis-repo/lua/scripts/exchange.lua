-- Settles, renews the lease, then claims (see storage/work.ts in core). Lists travel as one string each way, which
-- costs both sides less than an element for each command. Replies with facts as JSON, the claimed ids, and their
-- records.
local request, names, unstarted = cjson.decode(ARGV[1]), ARGV[2], ARGV[3]
local doneText, settlementsText = ARGV[4], table.concat(ARGV, '', 5)
local lease = request.lease
server.evenWhenFull()
local fields = run('HMGET', K.holdings, lease, lease .. ':offer')
local last = leases.parseHolding(fields[1])
if not last or last.sequence > request.sequence then return 'lost' end

local optional = { C.OPTIONAL_KEYS }
if call('EXISTS', unpack(optional)) == 0 then
  for _, key in ipairs(optional) do
    touched[key] = false
  end
end
local taking = claim.start(lease, names)

local function listOrNil(list)
  return #list > 0 and list or nil
end

-- Adds what a repeat must find out afresh.
local function reply(facts, idsText)
  facts.now, facts.followed = now, meta.followedUntil and events.followed() or nil
  facts.mail = mayExist(K.mail) and mail.waiting() or nil
  if mayExist(K.aborts) then
    facts.aborted = listOrNil(ranges.under(K.aborts, lease, '5000'))
    for index, member in ipairs(facts.aborted or {}) do
      facts.aborted[index] = string.sub(member, #lease + 2)
    end
  end
  for index, journal in ipairs(mayExist(K.journals) and each('HMGET', K.journals, taking.ids) or {}) do
    if journal then
      facts.journaled = facts.journaled or {}
      facts.journaled[#facts.journaled + 1] = index - 1
    end
  end
  return { cjson.encode(facts), idsText, claim.join(lease, taking.texts) }
end

if last.sequence == request.sequence then
  claim.resend(taking, cjson.decode(last.claimed))
  run('ZADD', K.leases, 'XX', now + request.leaseMs, lease)
  local facts = cjson.decode(last.answer)
  facts.more, facts.wakeInMs = true, 0
  return reply(facts, claim.encodeIds(taking.ids))
end

local handed = leases.closeOffer(lease, fields[2])
if not leases.inStep(last, handed, request) then
  -- The server has lost writes, in a failover or a restart, so it and the worker no longer agree on what the lease
  -- holds.
  run('HDEL', K.holdings, lease)
  run('ZADD', K.leases, 'NX', now + request.leaseMs, lease)
  return 'lost'
end

local settlements = settlementsText == '' and {} or cjson.decode(settlementsText)
local missed = #handed > request.handed and { unpack(handed, request.handed + 1) }
-- Commands that the worker has not received must not get past a pause or a limit that came after their handoff. They go
-- back first, so that the older ones which the worker releases end up ahead of them.
if missed and (limits.anyInForce() or settle.anyPauses(settlements)) then
  settle.releaseAll(lease, missed)
  missed = false
end
local answer = settle.all(lease, settlements, cjson.decode(doneText))
if request.report then history.addReport(lease, request.report) end
if missed then claim.resend(taking, missed) end
housekeeping.run()

local facts = { refused = listOrNil(answer.refused), wanted = listOrNil(answer.wanted) }
local paused = server.isPaused()
facts.limited = limits.anyInForce() and true or nil
if request.only then
  if request.count > 0 then claim.only(taking, request.only) end
elseif paused then
  offers.forgetWakes(lease)
else
  facts.more, facts.suspects = claim.ready(taking, request, facts.limited)
end

local claimed = #taking.ids
facts.offered = not facts.more and offers.openAfter(request, names, claimed) or nil
if facts.offered then
  facts.leftWork = (paused or meta.limits or mayExist(K.ring)) and run('EXISTS', K.ready, K.ring) > 0 or nil
end
local idsText = claim.encodeIds(taking.ids)
local kept =
  cjson.encode({ refused = facts.refused, wanted = facts.wanted, offered = facts.offered, limited = facts.limited })
leases.endExchange(request, request.holding or claimed > 0 or facts.wanted, claimed, unstarted, idsText, kept)

local nextAt, schedulesDue = housekeeping.outlook()
if nextAt or mayExist(K.alarm) then facts.wakeInMs = alarm.assign(lease, nextAt) end
facts.nowFraction, facts.schedulesDue = facts.wakeInMs and time[2] % 1000 / 1000, schedulesDue or nil
return reply(facts, idsText)

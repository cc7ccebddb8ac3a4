-- The usual exchange: plain successes go out, and plain commands come in. Setting up the modules of exchange.lua takes
-- longer than this whole script, which matters when commands come one by one.
--
-- It has the arguments and the reply of exchange.lua. Whenever there is more to do than it can, it replies DECLINED
-- before its first write, and the same call then goes to that script.
local DECLINED = 'declined'
local request, names, unstarted, done = cjson.decode(ARGV[1]), ARGV[2], ARGV[3], cjson.decode(ARGV[4])
local lease = request.lease
if meta.limits or server.isPaused() or events.followed() then return DECLINED end
if run('EXISTS', K.lines, K.stale, K.tenantRules, K.aborts, K.ghosts, K.mail) > 0 then return DECLINED end

-- In most queues some other command is delayed, has been retried or uses a feature, and that is no reason to decline.
local mixed = run('EXISTS', K.alarm, K.runs, K.logs, K.progress, K.heads, K.routing, K.watchers, K.journals, K.parents)
  > 0
local alarmAt, keeper = alarm.parse(mixed and run('GET', K.alarm))
if alarmAt and (alarmAt <= now or keeper == '') then return DECLINED end

local fields = run('HMGET', K.holdings, lease, lease .. ':offer')
local last, closedOffer = leases.parseHolding(fields[1]), fields[2]
local handed = offers.handedUnder(closedOffer or run('HGET', K.offers, lease))
if not last or not leases.inStep(last, handed, request) then return DECLINED end
local owners = each('HMGET', K.running, done)
for index = 1, #done do
  if owners[index] ~= lease then return DECLINED end
end

-- One more than it wants is read, which tells whether any are left.
local missed = #handed - request.handed
local wanted = math.max(0, request.count + request.ahead - missed)
local fresh = run('LRANGE', K.ready, '0', string.format('%d', wanted))
local more = #fresh > wanted
fresh[wanted + 1] = nil
local ids = fresh
if missed > 0 then
  ids = { unpack(handed, request.handed + 1) }
  for index = 1, #fresh do
    ids[missed + index] = fresh[index]
  end
end
for _, key in ipairs(mixed and { K.heads, K.routing, K.watchers, K.journals, K.parents } or {}) do
  for _, list in ipairs(run('EXISTS', key) == 1 and { done, ids } or {}) do
    for _, entry in ipairs(each('HMGET', key, list)) do
      if entry then return DECLINED end
    end
  end
end
local texts = each('HMGET', K.pending, ids)
if #ids > 0 and not claim.handlesAll(names, texts) then return DECLINED end

-- Either way the first write is a removal, which a full server allows.
if #done == 0 then server.evenWhenFull() end
each('HDEL', K.running, done)
each('HDEL', K.pending, done)
for _, key in ipairs(mixed and { K.runs, K.logs, K.progress } or {}) do
  if run('EXISTS', key) == 1 then each('HDEL', key, done) end
end
if #fresh > 0 then
  plainLine.cut(#fresh)
  holds.note(fresh, lease)
end

if closedOffer then run('HDEL', K.holdings, lease .. ':offer') end
local offered = not more and offers.openAfter(request, names, #ids)
if not offered and not closedOffer then run('HDEL', K.offers, lease) end
if more then offers.wakeOneAtOnce() end

local idsText, answer = claim.encodeIds(ids), offered and string.format('"offered":%d,', offered) or ''
leases.endExchange(request, request.holding or #ids > 0, #ids, unstarted, idsText, '{' .. answer .. '"limited":false}')
if keeper == lease then answer = answer .. string.format('"wakeInMs":%d,', alarmAt - now) end
return {
  '{' .. answer .. (more and '"more":true,"now":' or '"now":') .. nowText .. '}',
  idsText,
  claim.join(lease, texts),
}

-- Takes a lease. `rank` orders its limits among those of other workers, and is the reply to that worker's first lease.
local request, description = cjson.decode(ARGV[1]), ARGV[2]
local lease, rank = request.lease, request.rank or positions.next()
server.evenWhenFull()
server.markFormat()
if run('HEXISTS', K.workers, lease) == 1 then return rank end
leases.saveHolding(lease, 0, 0, '[]', '[]', '{}')
if request.channel and server.isListening(request.channel) then
  run('HSET', K.holdings, lease .. ':channel', request.channel)
end
run('HSET', K.workers, lease, nowText .. '\t' .. description)
run('ZADD', K.presence, now + C.PRESENCE_MS, lease)
if request.limits then
  run('HSET', K.declarations, lease, rank .. ' ' .. request.limits)
  limits.followDeclarations()
end
return rank

-- Registers a follower of the queue's events, renews it, or with `leave` removes it. Replies with the count of events
-- so far, whether the follower was registered before, and the id and the events of each entry after the count `after`.
local request = cjson.decode(ARGV[1])
server.evenWhenFull()
local followsUntil = tonumber(string.match(run('HGET', K.followers, request.address) or '0', '^%d+'))
if request.leave then
  run('HDEL', K.followers, request.address)
  events.dropLapsedFollowers()
elseif followsUntil < now + C.FOLLOW_MS * 0.9 then
  run('HSET', K.followers, request.address, string.format('%d ', now + C.FOLLOW_MS) .. request.channel)
  events.dropLapsedFollowers()
  server.markFormat()
end
local reply, bytes = { tonumber(run('HGET', K.meta, 'events')) or 0, followsUntil > now and 1 or 0 }, 0
local after = request.after
while after and after < reply[1] and bytes < C.BATCH_BYTES / 2 do
  local entries = run('XRANGE', K.events, string.format('%d-1', after), '+', 'COUNT', '20')
  if #entries == 0 then break end
  for _, entry in ipairs(entries) do
    after, bytes = tonumber(string.match(entry[1], '^%d+')), bytes + #entry[2][2]
    reply[#reply + 1] = after
    reply[#reply + 1] = entry[2][2]
  end
end
return reply

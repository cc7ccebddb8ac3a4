-- Reads one schedule by `name`, a page from `offset`, or those that are `due`. Replies with the time, a number, and a
-- name and an entry for each. The number is the total for a page, and for a name the mark that format 1 left.
local request = cjson.decode(ARGV[1])
local reply, bytes = { now, 0 }, 0
local names
if request.name then
  names = { request.name }
  reply[2] = tonumber(run('HGET', K.notes, C.NOTE_MARK .. 'schedule:' .. request.name)) or 0
elseif request.due then
  server.evenWhenFull()
  for _, name in
    ipairs(run('ZRANGEBYSCORE', K.tickClock, now + C.CLOCK_SLACK_MS + 1, '+inf', 'LIMIT', '0', C.BATCH_COUNT))
  do
    later('ZADD', K.tickClock, nowText, name)
    later('ZADD', K.ticks, nowText, name)
  end
  names = run('ZRANGEBYSCORE', K.ticks, '-inf', nowText, 'LIMIT', '0', C.BATCH_COUNT)
else
  names = run('ZRANGE', K.ticks, request.offset, request.offset + request.limit - 1)
  reply[2] = run('ZCARD', K.ticks)
end
local heldUntil = string.format('%d', now + C.DUE_HELD_MS)
for _, name in ipairs(names) do
  if bytes >= C.BATCH_BYTES then break end
  local entry = run('HGET', K.schedules, name)
  if entry then
    bytes = bytes + #entry
    reply[#reply + 1] = name
    reply[#reply + 1] = entry
  end
  if request.due and entry then
    later('ZADD', K.ticks, heldUntil, name)
  elseif request.due then
    schedules.remove(name)
  end
end
if request.due and #names > 0 then alarm.ringBy(now + C.DUE_HELD_MS) end
return reply

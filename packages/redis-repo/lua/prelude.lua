-- Every script starts with this. It refuses a format other than its own, reads the clock, and provides the functions
-- through which modules talk to Redis.
local call = redis.call
local meta = call('HMGET', K.meta, 'format', 'paused', 'pausedUntil', 'limits', 'followedUntil')
meta = { format = meta[1], paused = meta[2], pausedUntil = meta[3], limits = meta[4], followedUntil = meta[5] }
if meta.format and meta.format ~= C.FORMAT then
  -- The client answers the refusal of an older format by upgrading the queue, which shuts out its old workers.
  local isOlder = meta.format == '1' or meta.format == C.UPGRADING
  if not (isOlder and C.ACCEPTS_OLDER_FORMAT) then return redis.error_reply('REFUSED KEELQ_FORMAT ' .. meta.format) end
end
local time = call('TIME')
-- It is cut from the text, since printing a number is among the slowest steps of a short script.
local nowText = time[1] .. string.sub('00000' .. time[2], -6, -4)
local now = tonumber(nowText)

-- In a script that gathers writes, gathering.lua puts its own function here.
local run = call

-- Runs a variadic command on a list, which may be empty.
local function each(command, key, values)
  if #values == 0 then return {} end
  return run(command, key, unpack(values))
end

-- Every script starts with this. It refuses a format other than its own, reads the clock, and provides the few
-- functions through which modules talk to Redis.
--
-- A call to Redis costs far more than a line of Lua, so writes are gathered into variadic commands by `later`. The
-- invariant: `run` and `each` first send what was gathered for their key, so no module ever reads stale data.
local call = redis.call
local meta = call('HMGET', K.meta, 'format', 'paused', 'pausedUntil', 'limits', 'followedUntil')
meta = { format = meta[1], paused = meta[2], pausedUntil = meta[3], limits = meta[4], followedUntil = meta[5] }
if meta.format and meta.format ~= C.FORMAT and not C.UPGRADES then
  return redis.error_reply('REFUSED KEELQ_FORMAT ' .. meta.format)
end
local time = call('TIME')
-- It is cut from the text, since printing a number is among the slowest steps of a short script.
local nowText = time[1] .. string.sub('00000' .. time[2], -6, -4)
local now = tonumber(nowText)

local gathered, touched, lastSteps = {}, {}, {}

local function send(key)
  local command = gathered[key]
  gathered[key] = nil
  call(unpack(command))
end

local function run(command, key, ...)
  if gathered[key] then send(key) end
  touched[key] = true
  return call(command, key, ...)
end

-- Runs a variadic command on a list, which may be empty.
local function each(command, key, values)
  if #values == 0 then return {} end
  return run(command, key, unpack(values))
end

local function later(command, key, first, second)
  local batch = gathered[key]
  if batch and (batch[1] ~= command or #batch >= C.MAX_ARGUMENTS) then
    send(key)
    batch = nil
  end
  if not batch then
    batch = { command, key }
    gathered[key], touched[key] = batch, true
  end
  batch[#batch + 1] = first
  batch[#batch + 1] = second
end

-- False only if the key is certainly absent. Most keys exist only while a feature is in use, so this is what lets a
-- feature cost nothing to a queue that does not use it.
local function mayExist(key)
  if touched[key] == nil then touched[key] = call('EXISTS', key) == 1 end
  return touched[key]
end

-- Has a function run once the script's own code has returned. Modules use it to write out what they have cached.
local function atEnd(step)
  if lastSteps[step] then return end
  lastSteps[step] = true
  lastSteps[#lastSteps + 1] = step
end

local function commit()
  local index = 1
  while lastSteps[index] do
    local step = lastSteps[index]
    lastSteps[step] = nil
    step()
    index = index + 1
  end
  for key in pairs(gathered) do send(key) end
end

-- Follows the prelude in a script that uses any of these functions.
--
-- A call to Redis costs far more than a line of Lua, so writes are gathered into variadic commands by `later`. The
-- invariant: `run` and `each` first send what was gathered for their key, so no module ever reads stale data.
local gathered, touched, lastSteps = {}, {}, {}

local function send(key)
  local command = gathered[key]
  gathered[key] = nil
  call(unpack(command))
end

run = function(command, key, ...)
  if gathered[key] then send(key) end
  touched[key] = true
  return call(command, key, ...)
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
  for key in pairs(gathered) do
    send(key)
  end
end

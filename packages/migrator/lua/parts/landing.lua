-- Starts every script that stores commands: it answers a write that has been here before, and gives the script `land`.
--
-- A record is larger than the value it comes from, so a full server cannot take a whole backlog. It does take one batch
-- of commands that are ready to run whenever workers have none, and frees memory as they finish them.
local writer, sequence = ARGV[1], ARGV[2]
local earlier = tokens.check(writer, sequence)
if earlier then return earlier end

local probe = redis.pcall('HSET', K.meta, 'migrating', '')
local full = type(probe) == 'table'
if full and not string.find(probe.err, 'OOM') then return probe end
-- This is the first write of a script on a full server, which then lets the others through.
call('HDEL', K.meta, 'migrating')
local starved = full and call('EXISTS', K.ready, K.lines) == 0

local function fits(facts)
  return not full or (starved and not facts.failure and not facts.dueAt)
end

-- It does not go through `admission`, since a dispatch replaces a failed command that has its id.
local function land(id, body, facts)
  if mayExist(K.completed) then completions.drop({ id }) end
  local value = records.compose(body, facts.dueAt, facts.attempts)
  if facts.failure then
    local record = records.parse(value)
    record.group, record.error = unpack(facts.failure)
    failures.add(id, record, facts.failedAt)
  else
    transitions.enter(id, value, routes.forBody(body), facts.dueAt)
  end
  return 'moved'
end

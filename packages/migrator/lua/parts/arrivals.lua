-- Reads the commands that a script is given, and decides which id each may have. It changes nothing.
--
-- The first two arguments are a write token, and the third is the time at which the sources were read. The fourth is a
-- JSON list with each command's facts (`Details` in convert.ts), or 0 if it has none. Then come each command's id, body
-- and proof and then, if they come from a hash, each one's field.
local allFacts = cjson.decode(ARGV[4])
local FIRST_COMMAND = 5

local function commandAt(index)
  local at = FIRST_COMMAND + 3 * (index - 1)
  return ARGV[at], ARGV[at + 1], ARGV[at + 2]
end

local function fieldAt(index)
  return ARGV[FIRST_COMMAND + 3 * #allFacts + index - 1]
end

-- Returns the reply: one outcome for each command, joined by spaces.
local function forEachCommand(take)
  local outcomes, none = {}, {}
  for index, facts in ipairs(allFacts) do
    local id, body, proof = commandAt(index)
    outcomes[index] = take(id, body, facts == 0 and none or facts, proof, index)
  end
  return table.concat(outcomes, ' ')
end

-- Returns nil if the id is free in the hash, 'duplicate' if it holds this very command, and otherwise 'conflict'.
local function clashIn(hash, id, body)
  if run('HEXISTS', hash, id) == 0 then return nil end
  -- A head is far shorter than this, so a longer record is another command and need not be read.
  local held = run('HSTRLEN', hash, id) < #body + 65536 and records.parse(run('HGET', hash, id))
  return held and string.sub(held.value, held.bodyAt) == body and 'duplicate' or 'conflict'
end

-- A pending and a failed command must not share an id: the first would get the second's steps and logs, and would
-- overwrite it by failing. So the later arrival gets a stand-in, which is the same whenever it arrives.
local function standInFor(id, body)
  return (#id <= 64 and id or '') .. '~' .. string.sub(redis.sha1hex(id .. '\t' .. body), 1, 32)
end

-- Returns the id to store the command under, or nil and the outcome. A command that is now `field` of `sourceHash` does
-- not clash with itself.
local function placeFor(id, body, facts, sourceHash, field)
  local function clash(hash)
    return (hash ~= sourceHash or id ~= field) and clashIn(hash, id, body)
  end
  local ownHash, otherHash = K.pending, K.failed
  if facts.failure then
    ownHash, otherHash = otherHash, ownHash
  end
  if facts.spareId and (clash(ownHash) or clash(otherHash)) then id = facts.spareId end
  local outcome = clash(ownHash)
  if not outcome and mayExist(otherHash) and clash(otherHash) == 'conflict' then
    id = standInFor(id, body)
    outcome = clash(ownHash)
  end
  if outcome then return nil, outcome end
  return id
end

-- Whether a failed field only wraps the value that its producer has since written to the pending hash again.
local function isResent(field)
  local size = run('HSTRLEN', K.pending, field)
  if size == 0 or size > run('HSTRLEN', K.failed, field) then return false end
  local record = records.parse(run('HGET', K.failed, field))
  if not record or record.name ~= '' then return false end
  return string.sub(record.value, record.extrasAt + 1) == run('HGET', K.pending, field)
end

-- As `placeFor`, for a field of the queue's own hashes.
local function placeForField(id, body, facts, hash, field)
  if hash == K.failed and not facts.failure and isResent(field) then return nil, 'duplicate' end
  return placeFor(id, body, facts, hash, field)
end

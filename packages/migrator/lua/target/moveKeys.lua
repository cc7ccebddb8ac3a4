-- Stores commands and deletes the old keys that they come from, in one step. Each one's key follows the queue's keys,
-- and its proof is the value that was read there.
local sourceKeys = { unpack(KEYS, C.QUEUE_KEYS + 1) }
local sourceValues = call('MGET', unpack(sourceKeys))

local function holdsAny(hash, ids)
  for _, value in ipairs(mayExist(hash) and each('HMGET', hash, ids) or {}) do
    if value then return true end
  end
  return false
end

-- Nearly every batch is of small pending commands with unused ids. In bulk they cost half as much. This is only a
-- shortcut: the loop below gives the same result.
local function moveInBulk()
  if full or mayExist(K.heads) then return false end
  local ids, values, names, fields, head = {}, {}, {}, {}, records.compose('')
  for index, facts in ipairs(allFacts) do
    local id, body, proof = commandAt(index)
    -- A body with a priority or a key does not match.
    local value, name = head .. body, string.match(body, '^\t\t([^\t]*)')
    if sourceValues[index] ~= proof or facts ~= 0 or not name or #value > C.LARGE_BYTES then return false end
    ids[index], values[index], names[index], fields[2 * index - 1], fields[2 * index] = id, value, name, id, value
  end
  for _, hash in ipairs({ K.pending, K.failed, K.completed, K.ghosts }) do
    if holdsAny(hash, ids) then return false end
  end
  each('HSET', K.pending, fields)
  offers.deliver(ids, values, names)
  call('DEL', unpack(sourceKeys))
  return true
end
if moveInBulk() then return tokens.sign('moved' .. string.rep(' moved', #allFacts - 1)) end

local spent = {}
local outcomes = forEachCommand(function(id, body, facts, proof, index)
  if sourceValues[index] ~= proof then return sourceValues[index] and 'changed' or 'vanished' end
  local free, outcome = placeFor(id, body, facts)
  if free then outcome = fits(facts) and land(free, body, facts) or 'full' end
  if outcome == 'moved' or outcome == 'duplicate' then spent[#spent + 1] = sourceKeys[index] end
  return outcome
end)
-- The records are written first, in case a crash cuts the append-only file short in between.
commit()
if #spent > 0 then call('DEL', unpack(spent)) end
return tokens.sign(outcomes)

-- Turns fields that another program wrote into records. They are in the queue's own pending or failed hash, whose key
-- follows the queue's keys. Each one's proof is the value that was read there.
--
-- Such a field can be written over a pending command, whose entry in an index then stays. A second entry would run the
-- field twice. No script can search all of `ready`, so the client does, and passes on what it found. This script reads
-- both ends of the list, which is where entries arrive after the client's search.
local sourceHash = KEYS[C.QUEUE_KEYS + 1]
local END_ENTRIES = 500

local seesWhole, seen = run('LLEN', K.ready) <= 2 * END_ENTRIES, {}
local function countEntries(from, to)
  for _, id in ipairs(run('LRANGE', K.ready, from, to)) do
    seen[id] = (seen[id] or 0) + 1
  end
end
countEntries(0, seesWhole and -1 or END_ENTRIES - 1)
if not seesWhole then countEntries(-END_ENTRIES, -1) end

-- `found` is how many entries the client found. Those of cancelled commands do not count.
local function isIndexed(id, found)
  if isPlaced(id) then return true end
  local entries = math.max(seen[id] or 0, not seesWhole and found or 0)
  return entries > 0 and entries > (tonumber(run('HGET', K.stale, id)) or 0)
end

-- It takes the place, and so the turn and the due time, of the command that it was written over.
local function replace(id, body)
  local score = delays.scoreOf(id, routes.get(id))
  records.save(K.pending, id, records.compose(body, score and math.floor(score)))
  return 'moved'
end

return tokens.sign(forEachCommand(function(id, body, facts, proof, index)
  local field = fieldAt(index)
  local value = run('HGET', sourceHash, field)
  if value ~= proof then return (not value or records.parse(value)) and 'vanished' or 'changed' end
  -- It was written over a command that a worker holds, and that worker will settle the id.
  if sourceHash == K.pending and holds.ownerOf(field) then return 'conflict' end
  local free, outcome = placeForField(id, body, facts, sourceHash, field)
  if outcome == 'conflict' then return outcome end
  if free and not fits(facts) then return 'full' end
  if sourceHash == K.failed then
    failures.discard(field)
  else
    records.drop(K.pending, { field })
  end
  if free and not facts.failure and isIndexed(free, facts.entries) then return replace(free, body) end
  return outcome or land(free, body, facts)
end))

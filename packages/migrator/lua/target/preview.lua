-- Gives a dry run its outcomes, and writes nothing. A hash may follow the queue's keys, as for moveFields.lua. Each
-- proof is as for copy.lua, or empty.
local sourceHash = KEYS[C.QUEUE_KEYS + 1]

return forEachCommand(function(id, body, facts, proof, index)
  if proof ~= '' and run('HGET', K.notes, C.NOTE_MARK .. proof) == '0' then return 'duplicate' end
  local _, outcome = placeForField(id, body, facts, sourceHash, fieldAt(index))
  return outcome or 'moved'
end)

-- Stores commands whose sources this script cannot delete. Each one's proof names a mark that outlives the command, so
-- a worker may finish the copy before the source is gone. The mark is 0 until then, and afterwards the time when it
-- was gone: what was read later than that has been written anew.
local readAt = tonumber(ARGV[3])

return tokens.sign(forEachCommand(function(id, body, facts, proof)
  local mark = C.NOTE_MARK .. proof
  local goneAt = tonumber(run('HGET', K.notes, mark))
  if goneAt == 0 then return 'duplicate' end
  if (goneAt and goneAt >= readAt) or now > readAt + C.MARK_RELEASED_MS / 2 then return 'changed' end
  local free, outcome = placeFor(id, body, facts)
  if free then outcome = fits(facts) and land(free, body, facts) or 'full' end
  if outcome == 'moved' or outcome == 'duplicate' then notes.keep(mark, '0', now + C.MARK_HELD_MS) end
  return outcome
end))

-- Makes a write safe to repeat. Its token is a writer's id and a sequence number, which are stored with the write's
-- outcome. A writer has one write under way at a time, so its next write acknowledges the last, and one note for each
-- writer is enough.
local name, sequence, keptUntil

-- Returns what to reply if this write has been here before, or 'late' if a later one has.
function tokens.check(writer, givenSequence)
  name, sequence = C.NOTE_WRITE .. writer, givenSequence
  local note = call('HGET', K.notes, name)
  if not note then return nil end
  local lastSequence, outcome
  lastSequence, keptUntil, outcome = string.match(note, '^(%d+) (%d+) (.*)$')
  if lastSequence == sequence then
    -- WAIT confirms nothing unless this connection has written.
    call('HDEL', K.notes, name)
    call('HSET', K.notes, name, note)
    return outcome
  end
  if tonumber(lastSequence) > tonumber(sequence) then return 'late' end
end

-- Stores the outcome and returns it. A higher `asSequence` bars the write that was checked.
function tokens.sign(outcome, asSequence)
  if not keptUntil then notes.expire(50) end
  -- The expiry is set an hour further than it must be, so that a busy writer moves it once an hour.
  if not keptUntil or tonumber(keptUntil) < now + C.TOKEN_KEPT_MS then
    keptUntil = now + C.TOKEN_KEPT_MS + 3600000
    run('ZADD', K.expiries, keptUntil, name)
  end
  run('HSET', K.notes, name, (asSequence or sequence) .. ' ' .. keptUntil .. ' ' .. outcome)
  server.markFormat()
  return outcome
end

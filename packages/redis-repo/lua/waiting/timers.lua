-- Housekeeping that is due at some time. A timer is a kind, a tab and a subject; housekeeping.lua runs them.

-- A timer that is already set for an earlier time stays so, and must set itself again when it runs.
function timers.set(kind, subject, at)
  run('ZADD', K.timers, 'LT', at, kind .. '\t' .. subject)
  alarm.ringBy(at)
end

function timers.clear(kind, subject)
  if mayExist(K.timers) then run('ZREM', K.timers, kind .. '\t' .. subject) end
end

-- Small facts that expire, each under a prefix from `NOTE` in format/keys.ts. They have no TTL, since a server that
-- evicts volatile keys could then drop one that is still needed. Workers and new writers remove the expired ones.

function notes.keep(name, value, untilMs)
  later('HSET', K.notes, name, value)
  later('ZADD', K.expiries, untilMs, name)
end

function notes.discard(names)
  each('HDEL', K.notes, names)
  each('ZREM', K.expiries, names)
end

-- Returns whether more may be due.
function notes.expire(count)
  local names = run('ZRANGEBYSCORE', K.expiries, '-inf', nowText, 'LIMIT', '0', count)
  notes.discard(names)
  return #names == count
end

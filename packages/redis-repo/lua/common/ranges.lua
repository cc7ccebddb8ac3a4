-- Reading sorted sets. Several of them are sorted as text, and their members start with a name and a tab, so that all
-- members under one name lie together. No such name holds a tab, and a newline is the character after it.

function ranges.under(key, name, count)
  return run('ZRANGEBYLEX', key, '[' .. name .. '\t', '(' .. name .. '\n', 'LIMIT', '0', count)
end

function ranges.lastUnder(key, name)
  return run('ZREVRANGEBYLEX', key, '(' .. name .. '\n', '[' .. name .. '\t', 'LIMIT', '0', '1')[1]
end

function ranges.countUnder(key, name)
  return run('ZLEXCOUNT', key, '[' .. name .. '\t', '(' .. name .. '\n')
end

-- The different first names in such a set, at one call for each.
function ranges.names(key)
  local names, from = {}, '-'
  while #names < C.BATCH_COUNT do
    local member = run('ZRANGEBYLEX', key, from, '+', 'LIMIT', '0', '1')[1]
    if not member then break end
    names[#names + 1] = string.match(member, '^[^\t]*')
    from = '(' .. names[#names] .. '\n'
  end
  return names
end

function ranges.lowestScore(key)
  return mayExist(key) and tonumber(run('ZRANGE', key, '0', '0', 'WITHSCORES')[2]) or nil
end

function ranges.highestScore(key)
  return mayExist(key) and tonumber(run('ZRANGE', key, '-1', '-1', 'WITHSCORES')[2]) or nil
end

-- Removes and returns the members whose scores are at most `upTo`.
function ranges.popUpTo(key, upTo, count)
  if not mayExist(key) then return {} end
  local members = run('ZRANGEBYSCORE', key, '-inf', upTo, 'LIMIT', '0', count)
  if #members > 0 then run('ZREMRANGEBYRANK', key, '0', #members - 1) end
  return members
end

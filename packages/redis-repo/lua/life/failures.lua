-- The failed hash, its index by time (every score is different, so it makes a cursor), and its counts by error.

function failures.keptMember(id, name, score)
  return string.format('%s%s\t%016d', C.CLASS_FAILED, name, score) .. id
end

-- Removes a failed record and nothing else. Returns its head, or nil if there is none.
function failures.drop(id)
  local record = records.readHead(K.failed, id)
  if not record then return nil end
  records.drop(K.failed, { id })
  local score = run('ZSCORE', K.failures, id)
  if not score then return record end
  run('ZREM', K.failures, id)
  run('ZREM', K.kept, failures.keptMember(id, record.name, tonumber(score)))
  local group = record.name .. '\t' .. record.group
  if tonumber(run('ZINCRBY', K.groups, '-1', group)) <= 0 then run('ZREM', K.groups, group) end
  return record
end

-- Removes a failed command with all that is kept with it. Returns whether there was one.
function failures.discard(id)
  if not failures.drop(id) then return false end
  details.drop({ id })
  if mayExist(K.parents) then run('HDEL', K.parents, id) end
  if journals.exists(id) then journals.close(id, true, true) end
  return true
end

-- The record has its `group` and `error` set. `failedAt` may be nil.
function failures.add(id, record, failedAt)
  failures.drop(id)
  record.dueAt = failedAt or nowText
  records.save(K.failed, id, records.format(record))
  local position = positions.timed()
  later('ZADD', K.failures, position, id)
  later('ZADD', K.kept, '0', failures.keptMember(id, record.name, tonumber(position)))
  run('ZINCRBY', K.groups, '1', record.name .. '\t' .. record.group)
end

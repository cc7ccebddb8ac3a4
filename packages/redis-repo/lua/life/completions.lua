-- Commands that succeeded or were cancelled, kept without their payloads. An entry is seven fields joined by tabs: a
-- position (which gives the time), the reason, the name, createdAt, attempts, the last run (its start, duration and
-- worker) and an error. A result may be large, so it
-- lies in a hash of its own.

function completions.add(id, ending)
  local position = positions.timed()
  local last = ending.run
  local facts =
    string.format('%s\t%s\t%s\t%d\t%d\t', position, ending.reason, ending.name, ending.createdAt, ending.attempts)
  local lastRun = last and string.format('%d %d ', last.startedAt, last.durationMs * 100 + 0.5) .. last.worker or ''
  later('HSET', K.completed, id, facts .. lastRun .. '\t' .. (ending.error or ''))
  if ending.result then later('HSET', K.results, id, ending.result) end
  later('ZADD', K.kept, '0', C.CLASS_COMPLETED .. ending.name .. '\t' .. position .. id)
end

-- Returns an ending without its result, or nil if there is none or it has expired.
function completions.read(id)
  local text = mayExist(K.completed) and run('HGET', K.completed, id)
  if not text then return nil end
  local position, reason, name, createdAt, attempts, lastRun, failure =
    string.match(text, '^(%d+)\t(%a+)\t([^\t]*)\t(%d+)\t(%d+)\t([^\t]*)\t(.*)$')
  local finishedAt = positions.timeOf(position)
  if retention.hasExpired(C.CLASS_COMPLETED .. name, finishedAt) then return nil end
  local startedAt, hundredths, worker = string.match(lastRun, '^(%-?%d+) (%d+) (.*)$')
  return {
    reason = reason,
    name = name,
    createdAt = createdAt,
    attempts = attempts,
    error = failure,
    finishedAt = finishedAt,
    run = worker and {
      attempt = tonumber(attempts),
      startedAt = tonumber(startedAt),
      durationMs = hundredths / 100,
      worker = worker,
    },
  }
end

-- Removes them with all that is kept with them. Returns how many there were.
function completions.drop(ids)
  local found = {}
  for index, text in ipairs(each('HMGET', K.completed, ids)) do
    if text then
      local position, name = string.match(text, '^(%d+)\t%a+\t([^\t]*)')
      found[#found + 1] = ids[index]
      later('ZREM', K.kept, C.CLASS_COMPLETED .. name .. '\t' .. position .. ids[index])
    end
  end
  each('HDEL', K.completed, found)
  if mayExist(K.results) then each('HDEL', K.results, found) end
  details.drop(found)
  for index, journal in ipairs(mayExist(K.journals) and each('HMGET', K.journals, found) or {}) do
    if journal then journals.close(found[index], true, false) end
  end
  return #found
end

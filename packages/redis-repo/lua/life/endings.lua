-- What follows from a command's leaving the pending hash: what is kept of it, and who is told. An ending has:
--
--   reason                     'succeeded', 'failed', 'cancelled', 'deleted', or 'replaced' by a debounced command
--   name, createdAt, attempts  From its record.
--   keep                       Its retention settings, or nil.
--   result, error, run         The encoded result, the stored error as JSON, and its last run. Each may be nil.
--   record                     For a failure, the record that goes to the failed hash.
local STATES =
  { succeeded = 'succeeded', failed = 'failed', cancelled = 'cancelled', deleted = 'cancelled', replaced = 'cancelled' }

function endings.forRecord(reason, record)
  return {
    reason = reason,
    name = record.name,
    createdAt = record.createdAt,
    attempts = tonumber(record.attempts) or 0,
    keep = records.extras(record).keep,
  }
end

-- The ending as the `Ending` of core's storage, in JSON.
function endings.encode(ending)
  local text = cjson.encode({
    state = STATES[ending.reason],
    name = ending.name,
    createdAt = tonumber(ending.createdAt),
    finishedAt = tonumber(ending.finishedAt or now),
    attempts = tonumber(ending.attempts) or 0,
    result = ending.result,
  })
  if (ending.error or '') == '' then return text end
  return string.sub(text, 1, -2) .. ',"error":' .. ending.error .. '}'
end

-- Returns whether a record of the command stays.
local function keep(id, ending)
  local reason, settings = ending.reason, ending.keep or {}
  if reason == 'failed' then
    if settings.failed == false then return false end
    failures.add(id, ending.record)
    -- Only a worker knows the definition, so only its word can lift a bound.
    local class = C.CLASS_FAILED .. ending.name
    retention.set(class, settings.failed or (not ending.run and retention.boundsOf(class)))
    return true
  end
  if not settings.completed or reason == 'deleted' or reason == 'replaced' then return false end
  completions.add(id, ending)
  retention.set(C.CLASS_COMPLETED .. ending.name, settings.completed)
  return true
end

function endings.record(ids, given)
  local watched = mayExist(K.watchers) and each('HMGET', K.watchers, ids) or {}
  local links = mayExist(K.parents) and children.linksOf(ids) or {}
  local journaled = mayExist(K.journals) and each('HMGET', K.journals, ids) or {}
  local forgotten = {}
  for index, id in ipairs(ids) do
    local ending = given[index]
    local kept = keep(id, ending)
    if links[index] then children.report(id, links[index], ending, kept and ending.reason == 'failed') end
    if ending.reason ~= 'replaced' then
      if watched[index] then watchers.ended(id, watched[index], endings.encode(ending)) end
      if meta.followedUntil then events.add(STATES[ending.reason], id, ending) end
    end
    -- A parent that has not succeeded and cannot be retried has no more use for its children.
    local abandons = ending.reason ~= 'succeeded' and not (kept and ending.reason == 'failed')
    if journaled[index] then journals.close(id, not kept, abandons) end
    if not kept then forgotten[#forgotten + 1] = id end
  end
  details.drop(forgotten)
  retention.enforce()
end

-- The journals of commands that use steps (see storage/journal.ts in core). `journals` maps a command's id to a token,
-- its count of signals and its count of notifications. Entries lie under the token and a slash, with their keys in a
-- sorted set and their values in a hash. An id can be used again, but a token cannot, so a large journal can be
-- removed in steps after its command has gone.
local SWEPT_AT_ONCE = 250
local cache, values = {}, {}

function journals.get(id)
  if cache[id] == nil then
    local token, signals, waitingNotes =
      string.match(mayExist(K.journals) and run('HGET', K.journals, id) or '', '^(%d+) (%d+) (%d+)$')
    cache[id] = token and { id = id, token = token, signals = tonumber(signals), notes = tonumber(waitingNotes) }
      or false
  end
  return cache[id] or nil
end

function journals.exists(id)
  return journals.get(id) ~= nil
end

local function save(journal)
  cache[journal.id] = journal
  later('HSET', K.journals, journal.id, string.format('%s %d %d', journal.token, journal.signals, journal.notes))
end

function journals.open(id)
  local journal = journals.get(id)
  if journal then return journal end
  journal = { id = id, token = positions.next(), signals = 0, notes = 0 }
  save(journal)
  return journal
end

-- Reads many values at once, each named by its journal's token, a slash and its key, for `value` to find.
function journals.preload(fields)
  for index, value in ipairs(each('HMGET', K.journalValues, fields)) do
    values[fields[index]] = value
  end
end

function journals.value(journal, key)
  local field = journal.token .. '/' .. key
  if values[field] == nil then values[field] = run('HGET', K.journalValues, field) end
  return values[field]
end

-- For a key that the journal has already.
function journals.update(journal, key, value)
  local field = journal.token .. '/' .. key
  values[field] = value
  later('HSET', K.journalValues, field, value)
end

function journals.put(journal, key, value)
  later('ZADD', K.journalKeys, '0', journal.token .. '/' .. key)
  journals.update(journal, key, value)
end

function journals.erase(journal, keys)
  for _, key in ipairs(keys) do
    values[journal.token .. '/' .. key] = false
    run('ZREM', K.journalKeys, journal.token .. '/' .. key)
    if run('HDEL', K.journalValues, journal.token .. '/' .. key) == 1 and string.sub(key, 1, 5) == 'note/' then
      journal.notes = journal.notes - 1
      save(journal)
    end
  end
end

function journals.signal(journal)
  journal.signals = journal.signals + 1
  save(journal)
  if mayExist(K.waiting) and run('ZREM', K.waiting, journal.id) == 1 then transitions.resume(journal.id) end
end

function journals.notify(journal, topic, value)
  journal.notes = journal.notes + 1
  journals.put(journal, string.format('note/%s/%012d.%s', topic, journal.signals + 1, nowText), value)
  journals.signal(journal)
end

-- The stored keys that start with a prefix and come after a key, which may be nil.
function journals.storedKeys(token, prefix, after, count)
  local from = after and after >= prefix and '(' .. token .. '/' .. after or '[' .. token .. '/' .. prefix
  return run('ZRANGEBYLEX', K.journalKeys, from, '(' .. token .. '/' .. prefix .. '\255', 'LIMIT', '0', count)
end

-- The timer that ends a journal, a page at a time. Its subject is the token, what to do, and the last key that was
-- done.
function journals.sweep(subject)
  local token, erase, cancel, after = string.match(subject, '^(%d+) (%d)(%d) (.*)$')
  local keys = journals.storedKeys(token, erase == '1' and '' or 'child/', after, SWEPT_AT_ONCE)
  local done = 0
  for _, key in ipairs(keys) do
    if records.overBudget() and done > 0 then break end
    -- The entry of a child that has not ended is short, so a long one need not be read.
    if
      cancel == '1'
      and string.sub(key, #token + 2, #token + 7) == 'child/'
      and run('HSTRLEN', K.journalValues, key) <= C.LARGE_BYTES * 2
    then
      children.cancel(token, cjson.decode(run('HGET', K.journalValues, key)))
    end
    if erase == '1' then
      later('ZREM', K.journalKeys, key)
      later('HDEL', K.journalValues, key)
    end
    done = done + 1
  end
  if done < #keys or #keys == SWEPT_AT_ONCE then
    timers.set('journal', token .. ' ' .. erase .. cancel .. ' ' .. string.sub(keys[done], #token + 2), now)
  end
  return cancel == '1' and 2 * done or done
end

-- The journal's command has ended. Cancelling children may end other journals, so that is always left to the timer.
function journals.close(id, erase, cancelChildren)
  if not erase and not cancelChildren then return end
  local token = journals.get(id).token
  if erase then
    cache[id] = false
    later('HDEL', K.journals, id)
  end
  local subject = token .. (erase and ' 1' or ' 0') .. (cancelChildren and '1 ' or '0 ')
  local small = run('ZLEXCOUNT', K.journalKeys, '[' .. token .. '/', '(' .. token .. '0') <= 20
  if small and not cancelChildren then
    journals.sweep(subject)
  else
    timers.set('journal', subject, now)
  end
end

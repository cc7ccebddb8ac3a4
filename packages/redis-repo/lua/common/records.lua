-- Reads and writes records (see format/record.ts). The payload is only ever copied.
--
-- Lua copies and hashes every string that it reads, so a large record also has its head in a hash of its own, with the
-- record's size in place of the payload. A script that does not move a record reads only that.
local PATTERN = '^k1\t(%d+)\t(%d*)\t(%d*)\t(%d*)\t([^\t]*)\t([^\t]*)\t()(%-?%d*)\t([^\t]*)\t([^\t]*)\t()'
local HEADS = { [K.pending] = K.heads, [K.failed] = K.failedHeads }
local bytesMoved = 0

-- Returns nil for a value that is not a record.
function records.parse(value)
  local createdAt, dueAt, attempts, crashes, group, failure, bodyAt, priority, keys, name, extrasAt =
    string.match(value, PATTERN)
  if not createdAt then return nil end
  return {
    createdAt = createdAt,
    dueAt = dueAt,
    attempts = attempts,
    crashes = crashes,
    group = group,
    error = failure,
    priority = tonumber(priority) or 0,
    keys = keys,
    name = name,
    value = value,
    bodyAt = bodyAt,
    extrasAt = extrasAt,
  }
end

-- `dueAt` and `attempts` may be nil.
function records.compose(body, dueAt, attempts)
  return 'k1\t' .. nowText .. '\t' .. (dueAt or '') .. '\t' .. (attempts or '') .. '\t\t\t\t' .. body
end

-- A record with no name, around bytes that are not a command.
function records.wrap(bytes)
  return records.parse(records.compose('\t\t\t\t' .. bytes))
end

function records.format(record)
  return 'k1\t'
    .. record.createdAt
    .. '\t'
    .. record.dueAt
    .. '\t'
    .. record.attempts
    .. '\t'
    .. record.crashes
    .. '\t'
    .. record.group
    .. '\t'
    .. record.error
    .. '\t'
    .. string.sub(record.value, record.bodyAt)
end

-- The fields up to the name, and no extras or payload.
function records.headText(record)
  return string.sub(record.value, 1, record.extrasAt - 1) .. '\t'
end

function records.extras(record)
  local ok, extras = pcall(cjson.decode, string.match(record.value, '^[^\t]*', record.extrasAt))
  return ok and type(extras) == 'table' and extras or {}
end

-- `hash` is the pending or the failed one.
function records.keepHead(hash, id, value)
  local record = #value > C.LARGE_BYTES and records.parse(value)
  if record then
    later('HSET', HEADS[hash], id, records.headText(record) .. #value)
  elseif mayExist(HEADS[hash]) then
    later('HDEL', HEADS[hash], id)
  end
end

function records.save(hash, id, value)
  later('HSET', hash, id, value)
  records.keepHead(hash, id, value)
end

function records.drop(hash, ids)
  each('HDEL', hash, ids)
  if mayExist(HEADS[hash]) then each('HDEL', HEADS[hash], ids) end
end

-- The whole record, to be changed or moved, and whether it is really one. Returns nil when there is none.
function records.read(hash, id)
  local value = run('HGET', hash, id)
  if not value then return nil end
  bytesMoved = bytesMoved + #value
  local record = records.parse(value)
  return record or records.wrap(value), record ~= nil
end

-- Whether the script has read as many bytes of whole records as one script should.
function records.overBudget()
  return bytesMoved >= C.BATCH_BYTES
end

-- As `read`, but the result must not be saved, since it may lack its extras and its payload.
function records.readHead(hash, id)
  local value = mayExist(HEADS[hash]) and run('HGET', HEADS[hash], id) or run('HGET', hash, id)
  if not value then return nil end
  bytesMoved = bytesMoved + #value
  return records.parse(value) or records.wrap('')
end

-- For pending ids: each record's text, or its head if it is large, and the sizes of the large ones by index.
function records.readSmall(ids)
  if not mayExist(K.heads) then return each('HMGET', K.pending, ids), {} end
  local texts, sizes, small = each('HMGET', K.heads, ids), {}, {}
  for index = 1, #ids do
    local head = texts[index]
    if head then
      sizes[index] = tonumber(string.match(head, '\t(%d+)$'))
    else
      small[#small + 1] = ids[index]
    end
  end
  local values, taken = each('HMGET', K.pending, small), 0
  for index = 1, #ids do
    if not sizes[index] then
      taken = taken + 1
      texts[index] = values[taken]
    end
  end
  return texts, sizes
end

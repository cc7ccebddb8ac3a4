-- One worker of a queue keeps the time for all, so that a due command does not wake every idle worker. The `alarm` key
-- holds the next time at which anything falls due, and the lease that has been told. The other workers read it in
-- their routine check, and so step in if that one has died.
local earliest

-- Returns the time and the keeper, who may be empty, or nothing if there is no alarm.
function alarm.parse(text)
  local at, keeper = string.match(text or '', '^(%d+) ?(.*)$')
  return tonumber(at), keeper
end

local function read()
  return alarm.parse(mayExist(K.alarm) and run('GET', K.alarm))
end

-- If something has fallen due that no exchange has dealt with, returns the keeper, who may be blocked or dead, or
-- empty. It must gather no writes.
function alarm.lateKeeper()
  local text = run('GET', K.alarm)
  if not text then return nil end
  local at, keeper = alarm.parse(text)
  return at <= now and keeper or nil
end

local function ring()
  if not earliest then return end
  local at, keeper = read()
  if at and at <= earliest and keeper ~= '' then return end
  run('SET', K.alarm, string.format('%d', math.min(at or earliest, earliest)))
  offers.wakeOne()
end

-- Makes sure that some worker makes an exchange by this time.
function alarm.ringBy(at)
  earliest = math.min(earliest or at, at)
  atEnd(ring)
end

-- For an exchange, which has found out what is due next. Returns how long this lease is to sleep, if it keeps the time.
function alarm.assign(lease, nextAt)
  local at, keeper = read()
  earliest = nil
  if not nextAt then
    if at then run('DEL', K.alarm) end
    return nil
  end
  if at == nextAt and nextAt > now and keeper ~= '' and keeper ~= lease then return nil end
  if at ~= nextAt or keeper ~= lease then run('SET', K.alarm, string.format('%d %s', nextAt, lease)) end
  return math.max(0, nextAt - now)
end

function alarm.resign(lease)
  local at, keeper = read()
  if keeper ~= lease then return end
  run('SET', K.alarm, string.format('%d', at))
  offers.wakeOne()
end

-- Ends a lease and puts one page of its commands back. Replies with the cursor to go on with, or an empty one.
--
-- A worker that has watched the lease gives the `evidence`, and nothing happens if that no longer holds. With `clean`
-- the lease's own worker ends it, and no crash is counted. Otherwise each of its commands is marked as held in a
-- crash, and those that the worker had reported as started get one more crash.
local request = cjson.decode(ARGV[1])
local lease, cursor, evidence = request.lease, request.cursor, request.evidence
server.evenWhenFull()

local function isDead()
  local expiresAt = tonumber(run('ZSCORE', K.leases, lease))
  if expiresAt ~= evidence.expiresAt then return false end
  if not expiresAt then return leases.isAbsent(lease, tonumber(run('ZSCORE', K.presence, lease)) or 0) end
  -- A lease that was last renewed while the clock ran ahead seems to have long to go.
  return expiresAt <= now or evidence.silentMs >= ((leases.describe(lease) or {}).leaseMs or math.huge)
end

-- Voids the lease, and keeps the ids that had not started for the pages to come.
local function void()
  local fields = run('HMGET', K.holdings, lease, lease .. ':offer')
  local holding = leases.parseHolding(fields[1])
  local ids = holding and leases.unstartedIn(holding) or {}
  for _, id in ipairs(leases.closeOffer(lease, fields[2])) do
    ids[#ids + 1] = id
  end
  run('HDEL', K.holdings, lease)
  -- Should the caller die midway, another worker finds the lease there and finishes.
  run('ZADD', K.leases, 'NX', nowText, lease)
  leases.wake(lease)
  return ids
end

local function putBack(id, started)
  local holder, mark = holds.ownerOf(id)
  if holder ~= lease then return end
  if mark ~= '' then return holds.endAborted(id, lease, mark) end
  if request.clean then return transitions.putBack(id, {}) end
  local record, isRecord = records.read(K.pending, id)
  if isRecord then record.crashes = (tonumber(record.crashes) or 0) + (started and 1 or 0) end
  transitions.putBack(id, { record = isRecord and record or nil })
  offers.wakeAll()
end

local ended = run('HGET', K.holdings, lease .. ':ended')
if not ended and evidence and not isDead() then return '' end

-- Each command goes to the head of its line, so the last goes first and those that had started go last.
local unstarted = ended and cjson.decode(ended) or void()
local pageEnd = math.max(0, #unstarted - C.BATCH_COUNT / 2)
while #unstarted > pageEnd and not records.overBudget() do
  putBack(table.remove(unstarted), false)
end
run('HSET', K.holdings, lease .. ':ended', #unstarted > 0 and cjson.encode(unstarted) or '[]')
if #unstarted > 0 then return cursor end

local page, started = run('HSCAN', K.running, cursor, 'COUNT', C.BATCH_COUNT / 2), {}
for at = 1, #page[2], 2 do
  if holds.parse(page[2][at + 1]) == lease then started[#started + 1] = { id = page[2][at] } end
end
for _, command in ipairs(started) do
  local text = records.readSmall({ command.id })[1]
  command.order = string.match(text or '', '^k1\t(%d+)') or ''
  command.order = command.order .. command.id
end
table.sort(started, function(a, b)
  return a.order > b.order
end)
for _, command in ipairs(started) do
  if records.overBudget() then return cursor end
  putBack(command.id, true)
end
if page[1] ~= '0' then return page[1] end

leases.drop(lease)
if request.clean and run('EXISTS', K.leases) == 1 then run('HSETNX', K.meta, 'leftAt', nowText) end
-- The worker may have been the one that was woken for what is waiting.
if run('EXISTS', K.ready, K.ring, K.mail) > 0 then offers.wakeAll() end
return ''

-- A worker's routine visit to a queue. It says that the worker is still there, removes expired notes, repairs, and
-- reports the other leases, so that the worker can tell over several visits which of them are dead (see caretaker.ts).
local request = cjson.decode(ARGV[1])
local lease, others = request.lease, {}
server.evenWhenFull()
local alive = run('HEXISTS', K.holdings, lease) == 1
if alive then run('ZADD', K.presence, now + C.PRESENCE_MS, lease) end

local holding, rows = {}, run('ZRANGE', K.leases, '0', C.BATCH_COUNT - 1, 'WITHSCORES')
-- Workers that each run for a moment never watch a lease for long enough. But a worker that stopped cleanly proves that
-- the server was up then, so a lease that had expired by that time, and is not renewed well after it, can be ended.
local leftAt = #rows > 0 and tonumber(run('HGET', K.meta, 'leftAt'))
if leftAt and now - leftAt >= request.graceMs then
  run('HDEL', K.meta, 'leftAt')
else
  leftAt = nil
end
for at = 1, #rows, 2 do
  local expiresAt = tonumber(rows[at + 1])
  holding[rows[at]] = true
  if rows[at] ~= lease then
    others[#others + 1] = { lease = rows[at], expiresAt = expiresAt, dead = leftAt and expiresAt <= leftAt or nil }
  end
end
rows = run('ZRANGE', K.presence, '0', C.BATCH_COUNT - 1, 'WITHSCORES')
for at = 1, #rows, 2 do
  if rows[at] ~= lease and not holding[rows[at]] and leases.isAbsent(rows[at], tonumber(rows[at + 1])) then
    others[#others + 1] = { lease = rows[at] }
  end
end

local moreNotes, moreStrays = notes.expire(C.BATCH_COUNT), strays.repair()
local wake = not alive
  or holding[lease]
  or run('EXISTS', K.mail) == 1
  or (request.heedsReady and run('EXISTS', K.ready, K.ring, K.alarm) > 0)
return cjson.encode({
  now = now,
  others = #others > 0 and others or nil,
  again = moreNotes or moreStrays or false,
  unfinished = moreStrays == nil,
  wake = wake,
})

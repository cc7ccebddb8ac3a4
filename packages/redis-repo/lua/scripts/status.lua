-- Replies with the queue's status as JSON, and then the description and the last report of each live worker.
local oldest

local function readySince(at)
  if at then oldest = math.min(oldest or now, math.floor(at)) end
end

local first = plainLine.peek(1)[1]
local head = first and records.readHead(K.pending, first)
if head then
  local readyAt = positions.timeOf((routes.get(first) or routes.blank()).position) or 0
  readySince(
    math.max(tonumber(head.createdAt), tonumber(head.dueAt) or 0, readyAt <= now + C.CLOCK_SLACK_MS and readyAt or 0)
  )
end

-- The commands of a paused tenant wait because somebody asked for that, so they are counted apart and give no wait.
local ruled, pausedReady = run('HRANDFIELD', K.tenantRules, C.BATCH_COUNT), 0
for index, count in ipairs(each('ZMSCORE', K.tenantReady, ruled)) do
  if count and tenants.isPaused(ruled[index]) then pausedReady = pausedReady + tonumber(count) end
end
local waits = run('ZRANGE', K.waits, '0', math.min(pausedReady, C.BATCH_COUNT), 'WITHSCORES')
for at = 1, #waits, 2 do
  -- If a whole page of lines is paused, any line beyond it has waited no longer than the last on the page.
  if at > 2 * C.BATCH_COUNT or not tenants.isPaused(string.match(waits[at], '[^\t]*$')) then
    readySince(waits[at + 1] / 1000)
    break
  end
end

local counts = { ready = plainLine.size() + run('ZCARD', K.lines), delayed = 0, waiting = run('ZCARD', K.waiting) }
for _, key in ipairs({ K.delayed, K.rankedDelayed }) do
  local due = run('ZCOUNT', key, '-inf', delays.dueScore())
  counts.ready, counts.delayed = counts.ready + due, counts.delayed + run('ZCARD', key) - due
  if due > 0 then readySince(ranges.lowestScore(key)) end
end
counts.blocked = tonumber(run('HGET', K.meta, 'blocked')) or 0
counts.failed, counts.completed = run('HLEN', K.failed), run('HLEN', K.completed)
for _, class in ipairs(run('HKEYS', K.retention)) do
  local state = string.sub(class, 1, 1) == C.CLASS_FAILED and 'failed' or 'completed'
  counts[state] = counts[state] - retention.countExpired(class)
end

local rows, prefetched, stalled, anyHeard = run('ZRANGE', K.leases, '0', C.BATCH_COUNT - 1, 'WITHSCORES'), 0, 0, false
for at = 1, #rows, 2 do
  local lease, expiresAt = rows[at], tonumber(rows[at + 1])
  local fields = run('HMGET', K.holdings, lease, lease .. ':report')
  prefetched = prefetched + (tonumber(string.match(fields[1] or '', '^%d+\t(%d+)')) or 0)
  local leaseMs = (leases.describe(lease) or {}).leaseMs or 0
  if now - (expiresAt - leaseMs) < math.min(leaseMs, C.SILENT_MS) then
    anyHeard = true
  else
    stalled = stalled + math.max(1, tonumber(string.match(fields[2] or '0', '^%d+')))
    -- They would be ready by now, had any worker been there to end the lease.
    if expiresAt <= now then readySince(expiresAt) end
  end
end
local held = run('HLEN', K.running) - run('HLEN', K.ghosts)
prefetched = math.min(prefetched, held)
counts.running, counts.ready = held - prefetched, counts.ready + prefetched

local shelved = {}
for _, shelf in ipairs(ranges.names(K.lines)) do
  if shelf ~= '' then shelved[#shelved + 1] = string.sub(shelf, 2) end
end
local reply = {
  cjson.encode({
    now = now,
    paused = meta.paused and true or false,
    counts = counts,
    oldestReadyMs = oldest and now - oldest,
    pausedReady = pausedReady,
    pausedUntil = (tonumber(meta.pausedUntil) or 0) > now and tonumber(meta.pausedUntil) or nil,
    stalled = anyHeard and math.min(stalled, counts.running) or counts.running,
    limits = meta.limits or nil,
    limitsOverridden = run('HEXISTS', K.meta, 'overridden') == 1,
    failureGroups = run('ZCARD', K.groups),
    shelved = #shelved > 0 and shelved or nil,
  }),
}
for _, lease in ipairs(leases.live()) do
  reply[#reply + 1] = { run('HGET', K.workers, lease), run('HGET', K.holdings, lease .. ':report') or '' }
end
return reply

-- A worker has one lease on each queue, however many commands it holds. Four keys describe it:
--
--   workers    Its description.
--   presence   When it counts as gone, unless the worker says again that it is there. That happens about once a minute.
--   leases     When it expires. It is here only while it holds commands, so an idle worker has nothing to renew.
--   holdings   The outcome of its last exchange, which answers a repeat and says which commands have not started.
--              Without this field the lease is void. Beside it lie `:offer`, `:report`, `:channel` (if this server
--              can tell whether the worker listens) and, while it is being ended, `:ended`.
local PATTERN = '^(%d+)\t(%d+)\t([^\t]*)\t([^\t]*)\t(.*)$'
local prefetchedSets

-- `unstarted` and `claimed` are JSON lists of ids, and the last `prefetched` of the two together have no slot.
function leases.parseHolding(text)
  if not text then return nil end
  local sequence, prefetched, unstarted, claimed, answer = string.match(text, PATTERN)
  return {
    sequence = tonumber(sequence),
    prefetched = tonumber(prefetched),
    unstarted = unstarted,
    claimed = claimed,
    answer = answer,
  }
end

function leases.saveHolding(lease, sequence, prefetched, unstarted, claimed, answer)
  local counts = string.format('%d\t%d\t', sequence, prefetched)
  run('HSET', K.holdings, lease, counts .. unstarted .. '\t' .. claimed .. '\t' .. answer)
end

-- Whether a request is the one after the `last` holding, from a worker that agrees on what was `handed` to it since.
function leases.inStep(last, handed, request)
  local latest = handed[request.handed]
  return last.sequence + 1 == request.sequence
    and #handed >= request.handed
    and (request.lastHanded or latest) == latest
end

-- Renews a lease that holds any command, and keeps what a repeat of the exchange needs. It has claimed `count`
-- commands.
function leases.endExchange(request, holdsAny, count, unstarted, claimed, answer)
  local lease, prefetched = request.lease, request.prefetched + math.max(0, count - request.count)
  if holdsAny then
    run('ZADD', K.leases, string.format('%d', now + request.leaseMs), lease)
  else
    run('ZREM', K.leases, lease)
  end
  leases.saveHolding(lease, request.sequence, prefetched, unstarted, claimed, answer)
end

-- The ids that the lease was not known to have started as of its last exchange, in order.
function leases.unstartedIn(holding)
  local ids = cjson.decode(holding.unstarted)
  for _, id in ipairs(cjson.decode(holding.claimed)) do
    ids[#ids + 1] = id
  end
  return ids
end

-- The set of the ids that the lease holds without a slot.
function leases.prefetched(lease)
  prefetchedSets = prefetchedSets or {}
  if not prefetchedSets[lease] then
    local holding, set = leases.parseHolding(run('HGET', K.holdings, lease)), {}
    local ids = holding and holding.prefetched > 0 and leases.unstartedIn(holding) or {}
    for index = #ids, math.max(1, #ids - (holding and holding.prefetched or 0) + 1), -1 do
      set[ids[index]] = true
    end
    prefetchedSets[lease] = set
  end
  return prefetchedSets[lease]
end

-- Closes the lease's offer, and returns the ids that were handed over under it. `closed` is its `:offer` field.
function leases.closeOffer(lease, closed)
  local text = closed or run('HGET', K.offers, lease)
  if not text then return {} end
  if closed then
    run('HDEL', K.holdings, lease .. ':offer')
  else
    run('HDEL', K.offers, lease)
  end
  return offers.handedUnder(text)
end

-- Returns nil for a lease that is unknown. `startedAt` and JSON are joined by a tab.
function leases.describe(lease)
  local startedAt, text = string.match(run('HGET', K.workers, lease) or '', '^(%d+)\t(.*)$')
  return text and cjson.decode(text), startedAt, text
end

-- Whether a worker that holds nothing has gone. One that was killed has stopped listening long before its time is up.
function leases.isAbsent(lease, presentUntil)
  if presentUntil <= now or presentUntil > now + 2 * C.PRESENCE_MS then return true end
  local channel = run('HGET', K.holdings, lease .. ':channel')
  return channel and not server.isListening(channel)
end

-- The leases of live workers.
function leases.live()
  local rows, found = run('ZRANGE', K.presence, '0', C.BATCH_COUNT - 1, 'WITHSCORES'), {}
  for at = 1, #rows, 2 do
    local lease = rows[at]
    local expiresAt = tonumber(run('ZSCORE', K.leases, lease))
    if expiresAt and expiresAt > now or not expiresAt and not leases.isAbsent(lease, tonumber(rows[at + 1])) then
      found[#found + 1] = lease
    end
  end
  return found
end

function leases.wake(lease)
  local worker = leases.describe(lease)
  if worker and worker.channel then server.post(worker.channel, lease, '') end
end

function leases.drop(lease)
  run('HDEL', K.holdings, lease, lease .. ':offer', lease .. ':report', lease .. ':channel', lease .. ':ended')
  run('HDEL', K.offers, lease)
  run('HDEL', K.workers, lease)
  run('ZREM', K.leases, lease)
  run('ZREM', K.presence, lease)
  run('ZREMRANGEBYLEX', K.aborts, '[' .. lease .. '\t', '(' .. lease .. '\n')
  alarm.resign(lease)
  if run('HDEL', K.declarations, lease) == 1 then limits.followDeclarations() end
end

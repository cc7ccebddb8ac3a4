-- What is known of each tenant: how many of its commands are ready and running, and the rules that an operator or a
-- handler has set for it. A tenant with no room is held back (see lines.lua) until one of its commands ends, its timer
-- runs or its rules change. A tenant with no commands and no rules leaves nothing here.
local readyChanges, runningChanges, rulesCache, rooms, mayGo = {}, {}, {}, {}, {}

local function saveCounts(changes, read, key, add, remove)
  local names, counts = {}, {}
  for tenant in pairs(changes) do
    names[#names + 1] = tenant
  end
  for index, count in ipairs(each(read, key, names)) do
    counts[index] = (tonumber(count) or 0) + changes[names[index]]
    if counts[index] <= 0 then later(remove, key, names[index]) end
  end
  for index, count in ipairs(counts) do
    if count > 0 then add(names[index], string.format('%d', count)) end
  end
end

local function save()
  saveCounts(readyChanges, 'ZMSCORE', K.tenantReady, function(tenant, count)
    later('ZADD', K.tenantReady, count, tenant)
  end, 'ZREM')
  saveCounts(runningChanges, 'HMGET', K.tenantRunning, function(tenant, count)
    later('HSET', K.tenantRunning, tenant, count)
  end, 'HDEL')
  readyChanges, runningChanges = {}, {}
end

function tenants.countReady(tenant, by)
  readyChanges[tenant] = (readyChanges[tenant] or 0) + by
  atEnd(save)
end

function tenants.running(tenant)
  return (tonumber(run('HGET', K.tenantRunning, tenant)) or 0) + (runningChanges[tenant] or 0)
end

-- Any of `paused`, `pausedUntil` and `limits`, which is JSON.
function tenants.rules(tenant)
  if not rulesCache[tenant] then
    rulesCache[tenant] = cjson.decode(mayExist(K.tenantRules) and run('HGET', K.tenantRules, tenant) or '{}')
  end
  return rulesCache[tenant]
end

-- By an operator, or for a time by a handler.
function tenants.isPaused(tenant)
  local rules = tenants.rules(tenant)
  return rules.paused or (rules.pausedUntil or 0) > now
end

local function limitsOf(tenant)
  local own = tenants.rules(tenant).limits
  return own and cjson.decode(own) or limits.current().perTenant
end

-- Puts as many of a tenant's held lines back into the ring as it has room for, the best of each shelf.
local function letGoNow(tenant)
  local room, from, to = math.min(tenants.room(tenant), C.BATCH_COUNT), '[' .. tenant .. '\t', '(' .. tenant .. '\n'
  while room > 0 do
    local first = run('ZRANGEBYLEX', K.held, from, to, 'LIMIT', '0', '1')[1]
    if not first then return end
    local shelf = string.match(first, '^[^\t]*\t[^\t]*')
    lines.unhold(ranges.under(K.held, shelf, room))
    from = '(' .. shelf .. '\n'
  end
end

-- A claim calls this first, and so does the end of the script.
function tenants.letGoPending()
  local due = mayGo
  mayGo = {}
  for _, tenant in ipairs(due) do
    letGoNow(tenant)
  end
end

-- The tenant may have more room than before, or fewer lines in the ring to use it.
function tenants.letGo(tenant)
  rooms[tenant] = nil
  if mayGo[tenant] or not mayExist(K.held) then return end
  mayGo[#mayGo + 1], mayGo[tenant] = tenant, true
  atEnd(tenants.letGoPending)
end

-- Call it after a change to the table that `rules` returned.
function tenants.saveRules(tenant)
  local rules = tenants.rules(tenant)
  if next(rules) then
    run('HSET', K.tenantRules, tenant, cjson.encode(rules))
  else
    run('HDEL', K.tenantRules, tenant)
  end
  if rules.pausedUntil then timers.set('tenant', tenant, rules.pausedUntil) end
  tenants.letGo(tenant)
end

local function measureRoom(tenant)
  if tenants.isPaused(tenant) then return 0 end
  local given = limitsOf(tenant)
  if not given then return math.huge end
  local room, opensAt = limits.room(tenant, given, given.concurrency and tenants.running(tenant))
  if room <= 0 and opensAt then timers.set('tenant', tenant, opensAt) end
  return room
end

-- How many of the tenant's commands may start now.
function tenants.room(tenant)
  if not meta.limits and not mayExist(K.tenantRules) then return math.huge end
  rooms[tenant] = rooms[tenant] or measureRoom(tenant)
  return rooms[tenant]
end

function tenants.started(tenant, count)
  runningChanges[tenant], rooms[tenant] = (runningChanges[tenant] or 0) + count, nil
  atEnd(save)
  local rate = (meta.limits or mayExist(K.tenantRules)) and (limitsOf(tenant) or {}).rate
  if not rate then return end
  windows.count(tenant, count)
  timers.set('tenant', tenant, now + rate.perMs + 1)
end

function tenants.ended(tenant)
  runningChanges[tenant] = (runningChanges[tenant] or 0) - 1
  atEnd(save)
  tenants.letGo(tenant)
end

-- The tenant's timer: ends a pause that is over, forgets old starts, and lets the next claim look at it again.
function tenants.review(tenant)
  local rules = tenants.rules(tenant)
  if rules.pausedUntil and rules.pausedUntil <= now then rules.pausedUntil = nil end
  tenants.saveRules(tenant)
  local perMs = ((limitsOf(tenant) or {}).rate or { perMs = -1 }).perMs
  windows.trim(tenant, perMs)
  local emptyAt = windows.emptyAt(tenant, perMs)
  if emptyAt then timers.set('tenant', tenant, emptyAt) end
  return 3
end

-- After the queue's limits have changed, every tenant that was held back gets another look, a page at a time.
function tenants.reviewAll(after)
  local members = run('ZRANGEBYLEX', K.held, '(' .. after, '+', 'LIMIT', '0', C.BATCH_COUNT)
  lines.unhold(members)
  if #members == C.BATCH_COUNT then timers.set('allTenants', members[#members], now) end
  return #members
end

-- Replies with JSON for one `tenant`, or for the tenants that stand out.
local request = cjson.decode(ARGV[1])
local since, longest = {}, {}

-- `waits` has each line by when its first command became ready. A tenant has few lines, and few lines have no tenant.
local rows = run('ZRANGE', K.waits, '0', 10 * C.TENANTS_LISTED - 1, 'WITHSCORES')
for at = 1, #rows, 2 do
  local tenant = string.match(rows[at], '[^\t]*$')
  if tenant ~= '' and not since[tenant] then
    since[tenant] = math.floor(rows[at + 1] / 1000)
    if #longest < C.TENANTS_LISTED then longest[#longest + 1] = tenant end
  end
end

-- Prefetched commands are claimed, but count as ready.
local prefetched, looked = {}, 0
for _, lease in ipairs(run('ZRANGE', K.leases, '0', C.BATCH_COUNT - 1)) do
  if looked > 10 * C.BATCH_COUNT then break end
  local ids = {}
  for id in pairs(leases.prefetched(lease)) do
    ids[#ids + 1] = id
  end
  looked = looked + #ids
  for index, owner in ipairs(routes.load(ids) and each('HMGET', K.running, ids) or {}) do
    -- Once an operator has removed a command, its id may belong to a new one.
    local holder, mark = holds.parse(owner)
    local tenant = holder == lease and mark ~= C.MARK_GHOST and (routes.get(ids[index]) or routes.blank()).tenant
    if tenant then prefetched[tenant] = (prefetched[tenant] or 0) + 1 end
  end
end

local function describe(tenant)
  local rules = tenants.rules(tenant)
  -- Of a tenant that is not among the longest waits, only the line of priority 0 can be found without a search.
  local ordinary = not since[tenant] and run('ZSCORE', K.waits, '\t' .. lines.bandOf(0) .. '\t' .. tenant)
  local readySince = since[tenant] or (ordinary and math.floor(ordinary / 1000))
  return {
    tenant = tenant,
    ready = (tonumber(run('ZSCORE', K.tenantReady, tenant)) or 0) + (prefetched[tenant] or 0),
    running = math.max(0, tenants.running(tenant) - (prefetched[tenant] or 0)),
    oldestReadyMs = readySince and math.max(0, now - readySince) or nil,
    paused = rules.paused or false,
    pausedUntil = (rules.pausedUntil or 0) > now and rules.pausedUntil or nil,
    limits = rules.limits,
  }
end

local function describeAll(names)
  for index, tenant in ipairs(names) do
    names[index] = describe(tenant)
  end
  return #names > 0 and names or nil
end

if request.tenant then return cjson.encode(describe(request.tenant)) end
return cjson.encode({
  total = run('ZCARD', K.tenantReady),
  mostWaiting = describeAll(run('ZREVRANGE', K.tenantReady, '0', C.TENANTS_LISTED - 1)),
  longestWait = describeAll(longest),
  withRules = describeAll(run('HRANDFIELD', K.tenantRules, C.TENANTS_LISTED)),
})

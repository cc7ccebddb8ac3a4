-- Does, in bounded steps, whatever has fallen due. Every exchange starts with it.

-- Each returns about how many commands' worth of work it did.
local TIMERS = {
  -- It only brings about the exchange that runs it, whose claim may now get further.
  claim = function()
    return 1
  end,
  tenant = function(tenant)
    return tenants.review(tenant)
  end,
  allTenants = function(after)
    return tenants.reviewAll(after)
  end,
  window = function()
    return limits.forgetStarts()
  end,
  retention = function(class)
    return retention.trim(class)
  end,
  journal = function(subject)
    return journals.sweep(subject)
  end,
  followers = function()
    return events.dropLapsedFollowers()
  end,
}

function housekeeping.runTimers()
  local work = 0
  while work < C.BATCH_COUNT do
    local timer = ranges.popUpTo(K.timers, nowText, '1')[1]
    if not timer then return end
    local kind, subject = string.match(timer, '^([^\t]*)\t(.*)$')
    work = work + 2 + TIMERS[kind](subject)
  end
end

function housekeeping.run()
  if mayExist(K.timers) then housekeeping.runTimers() end
  if mayExist(K.delayed) or mayExist(K.dueBands) then delays.promote() end
  if mayExist(K.waiting) then
    local ids = ranges.popUpTo(K.waiting, nowText, C.BATCH_COUNT)
    for index = #ids, 1, -1 do
      transitions.resume(ids[index])
    end
  end
end

-- Returns when there is next something to do, if ever, and whether schedules need a worker now.
function housekeeping.outlook()
  local nextAt = meta.pausedUntil and tonumber(meta.pausedUntil) > now and tonumber(meta.pausedUntil) or math.huge
  for _, key in ipairs({ K.timers, K.delayed, K.dueBands, K.waiting }) do
    if mayExist(key) then nextAt = math.min(nextAt, ranges.lowestScore(key) or math.huge) end
  end
  local schedulesDue = false
  if mayExist(K.ticks) then
    local tickAt = ranges.lowestScore(K.ticks) or math.huge
    schedulesDue = tickAt <= now or schedules.clockWentBack()
    -- The worker is about to fire them, and looks again in case it fails to.
    nextAt = math.min(nextAt, tickAt <= now and now + C.DUE_HELD_MS or tickAt)
  end
  return nextAt < math.huge and math.floor(nextAt) or nil, schedulesDue
end

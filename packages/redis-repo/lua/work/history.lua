-- What workers report of their runs. Both hashes are rings, with a field for each step of time that is written over
-- when its turn comes again. `history` has the queue's totals, and `activity` a tally for each name.
local TOTALS = { 'succeeded', 'retried', 'failed', 'durationMs' }

local function addTotals(tallies)
  local step = math.floor(now / C.HISTORY_STEP_MS)
  local field = step % C.HISTORY_STEPS
  local sums = cjson.decode(run('HGET', K.history, field) or '[]')
  if sums[1] ~= step then sums = { step, 0, 0, 0, 0 } end
  for _, tally in ipairs(tallies) do
    for index, total in ipairs(TOTALS) do
      sums[index + 1] = sums[index + 1] + tally[total]
    end
  end
  run('HSET', K.history, field, cjson.encode(sums))
end

local function addActivity(tally)
  tally.step = math.floor(now / C.ACTIVITY_STEP_MS)
  local field = string.format('%d\t', tally.step % C.ACTIVITY_STEPS) .. tally.name
  local old = cjson.decode(run('HGET', K.activity, field) or '{}')
  if old.step == tally.step then
    for _, total in ipairs(TOTALS) do
      tally[total] = tally[total] + old[total]
    end
    for bucket, count in pairs(old.buckets) do
      tally.buckets[bucket] = (tally.buckets[bucket] or 0) + count
    end
  end
  run('HSET', K.activity, field, cjson.encode(tally))
end

function history.addReport(lease, report)
  later(
    'HSET',
    K.holdings,
    lease .. ':report',
    string.format('%d %d %d', report.running, report.busySlots, report.concurrency)
  )
  if #report.tallies == 0 then return end
  addTotals(report.tallies)
  for _, tally in ipairs(report.tallies) do
    addActivity(tally)
  end
end

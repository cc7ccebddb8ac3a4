-- Applies a worker's settlements (see storage/work.ts in core), each only if its lease still holds the command.
-- Commands that leave are gathered, so that they leave together.
local leaving, given = {}, {}

local function leave(id, ending)
  leaving[#leaving + 1], given[#given + 1] = id, ending
end

-- The record with a settlement's attempts and error, and no crashes. Returns nil if it has vanished.
local function amended(settlement)
  local record, isRecord = records.read(K.pending, settlement.id)
  if not record then return nil end
  record.attempts, record.group, record.error =
    settlement.attempts or record.attempts, settlement.group or '', settlement.error or ''
  if settlement.run then details.addRun(settlement.id, settlement.run) end
  local journal = settlement.erase and journals.get(settlement.id)
  if journal then journals.erase(journal, settlement.erase) end
  return record, isRecord
end

local function vanished(id)
  leave(id, { reason = 'deleted', name = '', createdAt = 0, attempts = 0 })
end

local function pause(settlement, untilMs)
  local tenant = (routes.get(settlement.id) or routes.blank()).tenant
  if settlement.pause == 'queue' then
    meta.pausedUntil = math.max(tonumber(meta.pausedUntil) or 0, untilMs)
    run('HSET', K.meta, 'pausedUntil', meta.pausedUntil)
  elseif tenant ~= '' then
    local rules = tenants.rules(tenant)
    rules.pausedUntil = math.max(rules.pausedUntil or 0, untilMs)
    tenants.saveRules(tenant)
  end
end

local KINDS = {}

function KINDS.succeeded(settlement)
  settlement.reason, settlement.attempts = 'succeeded', settlement.run.attempt
  leave(settlement.id, settlement)
end

function KINDS.failed(settlement)
  local record = amended(settlement)
  if not record then return vanished(settlement.id) end
  settlement.reason, settlement.record, settlement.name, settlement.createdAt =
    'failed', record, record.name, record.createdAt
  leave(settlement.id, settlement)
end

function KINDS.corrupt(settlement)
  local value = run('HGET', K.pending, settlement.id)
  if not value then return vanished(settlement.id) end
  local record = records.wrap(value)
  record.group, record.error = settlement.group, settlement.error
  leave(
    settlement.id,
    { reason = 'failed', record = record, name = '', createdAt = now, attempts = 0, error = settlement.error }
  )
end

function KINDS.release(settlement)
  transitions.putBack(settlement.id, {})
end

function KINDS.retry(settlement)
  local id, dueAt = settlement.id, now + settlement.delayMs
  local record, isRecord = amended(settlement)
  if not record then return vanished(id) end
  record.dueAt, record.crashes = dueAt, ''
  if settlement.pause then pause(settlement, dueAt) end
  transitions.putBack(id, { dueAt = dueAt, record = isRecord and record or nil })
  if meta.followedUntil and settlement.run then
    events.add('retrying', id, { name = record.name, run = settlement.run, error = settlement.error })
  end
end

function KINDS.suspend(settlement)
  local id = settlement.id
  local head = records.readHead(K.pending, id)
  if not head then return vanished(id) end
  local record = head.crashes ~= '' and records.read(K.pending, id) or nil
  if record then record.crashes = '' end
  transitions.putBack(id, { wakeAt = settlement.wakeAt or math.huge, record = record })
  if (journals.get(id) or { signals = 0 }).signals > settlement.signals then
    run('ZREM', K.waiting, id)
    transitions.resume(id)
  end
end

function KINDS.failing(settlement)
  local record, isRecord = amended(settlement)
  if not isRecord then return end
  -- It still owes its onFailed, so no debounced dispatch may replace it.
  local route = routes.get(settlement.id)
  if route and route.debounce ~= '' then admission.forgetDebounce(settlement.id, route) end
  record.crashes = ''
  records.save(K.pending, settlement.id, records.format(record))
end

function KINDS.report(settlement)
  if settlement.progress then run('HSET', K.progress, settlement.id, settlement.progress) end
  if settlement.logs then details.addLogs(settlement.id, settlement.logs) end
  watchers.changed({ settlement.id })
end

function KINDS.journal(settlement)
  local id = settlement.id
  local journal = journals.open(id)
  if settlement.erase then journals.erase(journal, settlement.erase) end
  for _, entry in ipairs(settlement.put or {}) do
    journals.put(journal, entry[1], entry[2])
  end
  if settlement.spawn then children.spawn(journal, settlement.spawn) end
  local record = settlement.resetAttempts and records.read(K.pending, id)
  if record then
    record.attempts, record.group, record.error = '', '', ''
    records.save(K.pending, id, records.format(record))
  end
  if mayExist(K.watchers) then watchers.changed({ id }) end
end

local KEEPS_CLAIM = { failing = true, report = true, journal = true }
local GOES_BACK = { release = true, retry = true, suspend = true }

local function refuse(answer, id, lease, endsClaim)
  answer.refused[#answer.refused + 1] = id
  local holder, mark = holds.ownerOf(id)
  if holder == lease and mark ~= '' and endsClaim then holds.endAborted(id, lease, mark) end
end

local function leaveTogether()
  local ids, endingsOfIds = leaving, given
  leaving, given = {}, {}
  holds.release(ids)
  transitions.leave(ids, endingsOfIds)
end

local function isAwaited(id)
  return (mayExist(K.watchers) and run('HEXISTS', K.watchers, id) == 1)
    or (mayExist(K.parents) and run('HEXISTS', K.parents, id) == 1)
end

local function settleEach(lease, settlements, answer)
  local ids, ended = {}, {}
  for index, settlement in ipairs(settlements) do
    ids[index] = settlement.id
  end
  local owners = each('HMGET', K.running, ids)
  for index, settlement in ipairs(settlements) do
    local id, kind = settlement.id, settlement.kind
    -- Whatever puts a command into a line must come after the departures before it, which may do so too.
    if #leaving > 0 and (GOES_BACK[kind] or settlement.spawn) then leaveTogether() end
    if owners[index] ~= lease or ended[id] then
      refuse(answer, id, lease, not KEEPS_CLAIM[kind])
    elseif settlement.withheld and isAwaited(id) then
      answer.wanted[#answer.wanted + 1] = id
    else
      KINDS[kind](settlement)
      ended[id] = not KEEPS_CLAIM[kind]
    end
  end
  leaveTogether()
end

-- `done` carries no details, so it is not enough for a command that someone waits for or that has a journal.
local function settleDone(lease, done, answer)
  local owners, needs, finished = each('HMGET', K.running, done), {}, done
  for _, key in ipairs({ K.watchers, K.parents, K.journals }) do
    for index, value in ipairs(mayExist(key) and each('HMGET', key, done) or {}) do
      needs[index] = needs[index] or value
    end
  end
  local followed = meta.followedUntil and events.followed()
  for index = 1, #done do
    local id, regular = done[index], owners[index] == lease and not followed and not needs[index]
    if not regular and finished == done then finished = { unpack(done, 1, index - 1) } end
    if owners[index] ~= lease then
      refuse(answer, id, lease, true)
    elseif not regular then
      answer.wanted[#answer.wanted + 1] = id
    elseif finished ~= done then
      finished[#finished + 1] = id
    end
  end
  holds.release(finished)
  transitions.leave(finished)
end

-- Returns the ids that were `refused`, and those whose details are `wanted`.
function settle.all(lease, settlements, done)
  local answer = { refused = {}, wanted = {} }
  if #settlements > 0 then settleEach(lease, settlements, answer) end
  if #done > 0 then settleDone(lease, done, answer) end
  return answer
end

function settle.anyPauses(settlements)
  for _, settlement in ipairs(settlements) do
    if settlement.pause then return true end
  end
  return false
end

-- Puts commands of the lease back at the heads of their lines, in the order given.
function settle.releaseAll(lease, ids)
  local releases = {}
  for index = #ids, 1, -1 do
    releases[#releases + 1] = { kind = 'release', id = ids[index] }
  end
  settle.all(lease, releases, {})
end

-- Changes that override the workers. Each function returns whether it changed anything.

-- Removes a pending command in any state, for a reason of endings.lua. `failure` has the `group` and `error` of a
-- failure.
function operator.remove(id, reason, failure)
  local record, isRecord = records.read(K.pending, id)
  if not record then return false end
  if states.of(id) == 'running' then
    holds.makeGhost(id)
  else
    transitions.unindex(id, isRecord)
  end
  local ending = endings.forRecord(reason, record)
  if failure then
    record.group, record.error = failure.group, failure.error
    ending.record, ending.error = record, failure.error
  end
  transitions.leave({ id }, { ending })
  return true
end

function operator.cancel(id)
  if run('HEXISTS', K.pending, id) == 0 then return false end
  if states.of(id) ~= 'running' then return operator.remove(id, 'cancelled') end
  return holds.cancel(id)
end

function operator.delete(id)
  return operator.remove(id, 'deleted') or failures.discard(id) or completions.drop({ id }) > 0
end

function operator.retry(id)
  local record = states.failedHead(id) and records.read(K.failed, id)
  if not record or record.name == '' or run('HEXISTS', K.pending, id) == 1 then return false end
  failures.drop(id)
  record.dueAt, record.attempts, record.crashes, record.group, record.error = nowText, '', '', '', ''
  transitions.enter(
    id,
    records.format(record),
    routes.forBody(string.sub(record.value, record.bodyAt, record.extrasAt))
  )
  return true
end

function operator.runNow(id)
  if run('HEXISTS', K.pending, id) == 0 or states.of(id) ~= 'delayed' then return false end
  local record, isRecord = records.read(K.pending, id)
  record.dueAt = nowText
  if isRecord then records.save(K.pending, id, records.format(record)) end
  delays.remove(id, routes.get(id))
  lines.add(id, routes.get(id))
  watchers.changed({ id })
  return true
end

-- Removes a command if it is not running and was stored at that time: a later one may have the same id.
function operator.withdraw(id, storedAt)
  local head = records.readHead(K.pending, id)
  return head and tonumber(head.createdAt) == storedAt and states.of(id) ~= 'running' and operator.remove(id, 'deleted')
end

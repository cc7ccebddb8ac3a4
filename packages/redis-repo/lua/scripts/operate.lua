-- An operator's action on some commands. Replies with a 1 or a 0 for each id that it got through, a space, and
-- whether there is tidying up to do.
local writer, sequence, request = ARGV[1], ARGV[2], cjson.decode(ARGV[3])
server.evenWhenFull()
local earlier = tokens.check(writer, sequence)
if earlier then return earlier end

local ACTIONS = {
  cancel = operator.cancel,
  delete = operator.delete,
  retry = operator.retry,
  ['run-now'] = operator.runNow,
  done = function(id)
    return operator.remove(id, 'succeeded')
  end,
  fail = function(id)
    return operator.remove(id, 'failed', request.failure)
  end,
  withdraw = function(id)
    return operator.withdraw(id, request.storedAt)
  end,
}

local function isAsExpected(id)
  if not request.state and not request.name then return true end
  local state, head = states.find(id)
  return state and (request.state or state) == state and (request.name or head.name) == head.name
end

-- Removing one command can unblock another, so all are judged before any is changed.
local ids, expected, marks, changed = request.ids, {}, {}, false
for index, id in ipairs(ids) do
  expected[index] = isAsExpected(id)
end
for index, id in ipairs(ids) do
  if changed and records.overBudget() then break end
  marks[index] = expected[index] and ACTIONS[request.action](id) and '1' or '0'
  changed = changed or marks[index] == '1'
end
local untidy = changed and (mayExist(K.journalKeys) or mayExist(K.mail))
local outcome = table.concat(marks) .. (untidy and ' 1' or ' 0')
return changed and tokens.sign(outcome) or outcome

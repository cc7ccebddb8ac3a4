-- Forgets the watches that are over, and registers or checks others. For each of those it replies with an ending as
-- JSON, 'pending' or 'unknown'. Past a bound in bytes, the rest are left out.
local request, reply, bytes, over = cjson.decode(ARGV[1]), {}, 0, {}
server.evenWhenFull()
for index, watch in ipairs(request.forget) do
  over[index] = C.NOTE_ENDING .. watch.token
  if watch.id then watchers.remove(watch.id, watch.token) end
end
notes.discard(over)

local function keptEnding(id)
  local head = states.failedHead(id)
  if head then
    head.reason, head.finishedAt = 'failed', tonumber(head.dueAt)
    return endings.encode(head)
  end
  local ending = completions.read(id)
  if not ending then return nil end
  ending.result = run('HGET', K.results, id) or nil
  return endings.encode(ending)
end

for index, watch in ipairs(request.check) do
  if bytes >= C.BATCH_BYTES then break end
  local answer = run('HGET', K.notes, C.NOTE_ENDING .. watch.token)
  if not answer and run('HEXISTS', K.pending, watch.id) == 1 then
    watch.channel = request.channel
    watchers.add(watch.id, watch)
    answer = 'pending'
  end
  reply[index] = answer or keptEnding(watch.id) or 'unknown'
  bytes = bytes + #reply[index]
end
return reply

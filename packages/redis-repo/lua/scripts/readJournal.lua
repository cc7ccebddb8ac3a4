-- Replies with the count of signals, whether entries follow, and a key and a value for each entry.
local request = cjson.decode(ARGV[1])
local journal = journals.get(request.id)
if not journal then return { 0, 0 } end
local keys, reply, bytes =
  journals.storedKeys(journal.token, request.prefix, request.after, 1001), { journal.signals, 0 }, 0
for index, key in ipairs(keys) do
  if index > 1000 or bytes >= C.BATCH_BYTES then
    reply[2] = 1
    break
  end
  local value = run('HGET', K.journalValues, key) or ''
  reply[2 * index + 1], reply[2 * index + 2], bytes = string.sub(key, #journal.token + 2), value, bytes + #value
end
return reply

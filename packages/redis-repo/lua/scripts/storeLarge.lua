-- As storePlain.lua, for a batch with large commands. Lua copies and hashes each string that it makes, so these come as
-- whole records, with the producer's time in them. They are made anew only if that time is off by the server's clock.
-- After the named arguments come an id and a record for each command. Replies with the time that the records have.
local MOST_AGE_MS = 50
local writer, sequence, names, sentAt = ARGV[1], ARGV[2], cjson.decode(ARGV[3]), ARGV[4]
local earlier = tokens.check(writer, sequence)
if earlier then return earlier end
server.refuseWhenFull()

local age, ids, values = now - sentAt, {}, {}
local createdAt = age >= 0 and age <= MOST_AGE_MS and sentAt or nowText
for at = 5, #ARGV, 2 do
  local id, value = ARGV[at], ARGV[at + 1]
  if createdAt ~= sentAt then value = 'k1\t' .. createdAt .. string.sub(value, #'k1\t' + #sentAt + 1) end
  ids[#ids + 1], values[#values + 1] = id, value
  records.save(K.pending, id, value)
end
offers.deliver(ids, values, names)
return tokens.sign(createdAt)

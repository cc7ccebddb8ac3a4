-- Changes or removes schedules, each only if it is still as expected. Replies with a 1 or a 0 for each.
local writer, sequence, changes = ARGV[1], ARGV[2], cjson.decode(ARGV[3])
local earlier = tokens.check(writer, sequence)
if earlier then return earlier end
local made = {}
-- Only a new schedule makes the server grow, and a worker must be able to start on a full one.
server.evenWhenFull()
for index, change in ipairs(changes) do
  local current, expected = schedules.read(change.name) or {}, change.expected or {}
  made[index] = current.revision == expected.revision and current.nextAt == expected.nextAt and '1' or '0'
  if made[index] == '1' and change.to then
    change.to.lastTickAt = current.lastTickAt
    schedules.save(change.name, change.to)
    if not current.revision then notes.discard({ C.NOTE_MARK .. 'schedule:' .. change.name }) end
  elseif made[index] == '1' then
    schedules.remove(change.name)
  end
end
return tokens.sign(table.concat(made))

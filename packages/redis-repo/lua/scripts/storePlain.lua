-- Stores small commands that use no feature. It is `transitions.enter` for the case in which nearly all of that does
-- nothing, kept apart because most dispatches come one by one and would pay for the keys and modules that they do not
-- need. After the named arguments come an id and a body for each command. The first write can grow, so a full server
-- refuses the batch whole. Replies with the time.
local writer, sequence, nameList = ARGV[1], ARGV[2], ARGV[3]
local earlier = tokens.check(writer, sequence)
if earlier then return earlier end

local args, ids, values, names, head, count = ARGV, {}, {}, {}, 'k1\t' .. nowText .. '\t\t\t\t\t\t', 0
for at = 5, #args, 2 do
  local value = head .. args[at]
  count = count + 1
  ids[count], values[count], args[at] = args[at - 1], value, value
end
if count == 1 then
  names[1] = nameList
else
  for name in string.gmatch(nameList, '[^\t]+') do
    names[#names + 1] = name
  end
end
call('HSET', K.pending, unpack(args, 4))
offers.deliver(ids, values, names)
return tokens.sign(nowText)

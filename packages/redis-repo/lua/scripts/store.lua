-- Stores commands with any options. After the named arguments come an id, a body and options for each command.
-- Replies with the time and, if there is more to say, a space and JSON. A relay whose epoch is old gets 'stale'.
local writer, sequence, request = ARGV[1], ARGV[2], cjson.decode(ARGV[3])
local earlier = tokens.check(writer, sequence)
if earlier then return earlier end
if request.source and (run('HGET', K.notes, C.NOTE_EPOCH .. request.source) or '') ~= request.epoch then return 'stale' end
server.refuseWhenFull()

local remarks, simple, optionsText, options = {}, request.simple and { ids = {}, values = {} }, nil, nil
for at = 4, #ARGV, 3 do
  if ARGV[at + 2] ~= optionsText then optionsText, options = ARGV[at + 2], cjson.decode(ARGV[at + 2]) end
  options.source = request.source
  local outcome, id = admission.admit(ARGV[at], ARGV[at + 1], options, simple)
  if outcome ~= 'stored' then remarks[#remarks + 1] = { (at - 4) / 3, outcome, outcome == 'debounced' and id or nil } end
end
if simple and #simple.ids > 0 then offers.deliver(simple.ids, simple.values, request.names) end
return tokens.sign(#remarks > 0 and nowText .. ' ' .. cjson.encode(remarks) or nowText)

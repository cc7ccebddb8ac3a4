-- Stores commands with any options. After the named arguments come an id, a body and options for each command.
-- Replies with the time and, if there is more to say, a space and JSON. A relay whose epoch is old gets 'stale'.
local writer, sequence, request = ARGV[1], ARGV[2], cjson.decode(ARGV[3])
local earlier = tokens.check(writer, sequence)
if earlier then return earlier end
if request.source and (run('HGET', K.notes, C.NOTE_EPOCH .. request.source) or '') ~= request.epoch then
  return 'stale'
end
server.refuseWhenFull()

-- A relay's row whose mark is here already has been here before. A row may have no mark.
local marks, known = {}, {}
for index, mark in ipairs(request.marks or {}) do
  marks[index] = C.NOTE_MARK .. mark
end
for index, source in ipairs(each('HMGET', K.notes, marks)) do
  known[marks[index]] = source
end

local remarks, simple, optionsText, options = {}, request.simple and { ids = {}, values = {} }, nil, nil
local count = (#ARGV - 3) / 3
for position = 0, count - 1 do
  local at, mark = 4 + 3 * position, marks[position + 1]
  if ARGV[at + 2] ~= optionsText then
    optionsText, options = ARGV[at + 2], cjson.decode(ARGV[at + 2])
  end
  local outcome, id = 'duplicate', nil
  if not known[mark] then
    outcome, id = admission.admit(ARGV[at], ARGV[at + 1], options, simple, count == 1 and request.names[1])
  end
  if mark and mark ~= C.NOTE_MARK and not known[mark] then
    known[mark] = true
    later('HSET', K.notes, mark, request.source)
  end
  if outcome ~= 'stored' then remarks[#remarks + 1] = { position, outcome, outcome == 'debounced' and id or nil } end
end
if simple and #simple.ids > 0 then offers.deliver(simple.ids, simple.values, request.names) end
return tokens.sign(#remarks > 0 and nowText .. ' ' .. cjson.encode(remarks) or nowText)

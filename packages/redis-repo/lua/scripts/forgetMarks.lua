-- Forgets the marks of rows that a relay has deleted, and replies with the source's new epoch.
local request, names = cjson.decode(ARGV[1]), {}
server.evenWhenFull()
for index, mark in ipairs(request.marks) do
  names[index] = C.NOTE_MARK .. mark
end
each('HDEL', K.notes, names)
local epoch = positions.next()
notes.keep(C.NOTE_EPOCH .. request.source, epoch, now + C.TOKEN_KEPT_MS)
server.markFormat()
return epoch

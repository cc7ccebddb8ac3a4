-- Notes that the sources of some copies were gone by a time (see copy.lua). Their proofs follow the named arguments.
local writer, sequence, goneAt = ARGV[1], ARGV[2], ARGV[3]
server.evenWhenFull()
local earlier = tokens.check(writer, sequence)
if earlier then return earlier end

for at = 4, #ARGV do
  notes.keep(C.NOTE_MARK .. ARGV[at], goneAt, now + C.MARK_RELEASED_MS)
end
notes.expire(C.BATCH_COUNT)
return tokens.sign('')

-- Replies as a write did or, if it never arrived, moves its writer past it so that it cannot.
local writer, sequence = ARGV[1], ARGV[2]
server.evenWhenFull()
return tokens.check(writer, sequence) or tokens.sign('late', sequence + 1)

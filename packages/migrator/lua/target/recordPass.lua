-- Keeps the field `migration` of the default queue's `meta`. It is `done`, or the time of the last pass and how long
-- the server had been quiet by then. One pass vouches for `vouchedMs` at most. Replies with 1 if it is `done`.
local wasQuiet, vouchedMs, enoughMs = ARGV[1] == '1', tonumber(ARGV[2]), tonumber(ARGV[3])
server.evenWhenFull()

local mark = run('HGET', K.meta, 'migration') or ''
local lastAt, quietMs = string.match(mark, '^(%d+) (%d+)$')
quietMs = wasQuiet and lastAt and quietMs + math.max(0, math.min(now - lastAt, vouchedMs)) or 0
local done = wasQuiet and (mark == 'done' or quietMs >= enoughMs)
run('HSET', K.meta, 'migration', done and 'done' or nowText .. ' ' .. quietMs)
server.markFormat()
return done and 1 or 0

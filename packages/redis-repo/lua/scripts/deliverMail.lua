-- Applies the letters from another queue that are new here. Each argument after the sender is a position and JSON.
-- It works on a full server, where a parent would otherwise wait for ever. Replies 1 if this queue has mail to send.
local sender = ARGV[1]
server.evenWhenFull()
server.markFormat()
local last = tonumber(run('HGET', K.senders, sender)) or 0
for at = 2, #ARGV do
  local position = string.sub(ARGV[at], 1, 16)
  if tonumber(position) > last then
    for _, message in ipairs(cjson.decode(string.sub(ARGV[at], 17))) do
      children.receive(message, sender)
    end
    later('HSET', K.senders, sender, position)
  end
end
if mayExist(K.timers) then housekeeping.runTimers() end
return mail.waiting() and 1 or 0

-- Removes the letters that have been delivered, and replies with the next ones for each receiving queue.
local delivered, reply, bytes = cjson.decode(ARGV[1]), {}, 0
server.evenWhenFull()
for queue, position in pairs(delivered) do
  run('ZREMRANGEBYLEX', K.mail, '[' .. queue .. '\t', '(' .. queue .. '\t' .. position .. '\255')
end
for _, queue in ipairs(ranges.names(K.mail)) do
  local from, own = '[' .. queue .. '\t', 0
  while own < C.DELIVERY_BYTES and bytes < 2 * C.BATCH_BYTES do
    local letter = run('ZRANGEBYLEX', K.mail, from, '(' .. queue .. '\n', 'LIMIT', '0', '1')[1]
    if not letter then break end
    reply[#reply + 1], own, bytes = letter, own + #letter, bytes + #letter
    from = '(' .. string.sub(letter, 1, #queue + 17) .. '\255'
  end
end
return reply

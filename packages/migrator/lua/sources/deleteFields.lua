-- Deletes fields of a hash that is not keelq's. The arguments are each field and the value that was copied from it.
local hash = KEYS[1]
for at = 1, #ARGV, 2 do
  local field, copied = ARGV[at], ARGV[at + 1]
  if redis.call('HGET', hash, field) == copied then redis.call('HDEL', hash, field) end
end

-- Deletes each of its keys that still holds the value at the same place among the arguments. Replies with how many.
local copied, deleted = ARGV, 0
for index, key in ipairs(KEYS) do
  if redis.call('TYPE', key).ok == 'string' and redis.call('GET', key) == copied[index] then
    deleted = deleted + redis.call('DEL', key)
  end
end
return deleted

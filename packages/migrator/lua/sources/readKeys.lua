-- Reads as many of its keys as fit in a batch. Replies with their lengths, and their values joined. The last two
-- arguments are the lengths to give for a key that holds no string.
local batchBytes, missing, otherType = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local lengths, values, bytes = {}, {}, 0
for index, key in ipairs(KEYS) do
  local value = redis.pcall('GET', key)
  if type(value) == 'string' then
    bytes = bytes + #value
    if bytes > batchBytes and index > 1 then break end
    lengths[index], values[#values + 1] = #value, value
  elseif not value then
    lengths[index] = missing
  elseif string.find(value.err, 'WRONGTYPE') then
    lengths[index] = otherType
  else
    return value
  end
end
return { lengths, table.concat(values) }

import { LIMITS } from '@keelq/core/storage';
import { defineScript, lua } from '@keelq/redis-repo/layout';

export const NO_VALUE = { missing: -1, otherType: -2 } as const;

/** Reads as many of its keys as fit in a batch. Replies with their lengths or `NO_VALUE`, and their values joined. */
export const READ_KEYS = defineScript(lua()`
  local lengths, values, bytes = {}, {}, 0
  for index, key in ipairs(KEYS) do
    local value = redis.pcall('GET', key)
    if type(value) == 'string' then
      bytes = bytes + #value
      if bytes > ${LIMITS.batchBytes} and index > 1 then break end
      lengths[index], values[#values + 1] = #value, value
    elseif not value then
      lengths[index] = ${NO_VALUE.missing}
    elseif string.find(value.err, 'WRONGTYPE') then
      lengths[index] = ${NO_VALUE.otherType}
    else
      return value
    end
  end
  return { lengths, table.concat(values) }
`);

/** Deletes each of its keys that still holds the value at the same place in ARGV. Replies with how many it deleted. */
export const DELETE_KEYS = defineScript(lua()`
  local deleted = 0
  for index, key in ipairs(KEYS) do
    if redis.call('TYPE', key).ok == 'string' and redis.call('GET', key) == ARGV[index] then
      deleted = deleted + redis.call('DEL', key)
    end
  end
  return deleted
`);

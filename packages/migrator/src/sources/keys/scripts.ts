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

/** ARGV: the value that was copied. */
export const DELETE_KEY = defineScript(lua()`
  if redis.call('TYPE', KEYS[1]).ok == 'string' and redis.call('GET', KEYS[1]) == ARGV[1] then
    redis.call('DEL', KEYS[1])
  end
`);

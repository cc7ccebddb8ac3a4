import { defineScript, lua } from '@keelq/redis-repo/layout';

/** ARGV: each field, and the value that was copied. */
export const DELETE_FIELDS = defineScript(lua()`
  for at = 1, #ARGV, 2 do
    if redis.call('HGET', KEYS[1], ARGV[at]) == ARGV[at + 1] then redis.call('HDEL', KEYS[1], ARGV[at]) end
  end
`);

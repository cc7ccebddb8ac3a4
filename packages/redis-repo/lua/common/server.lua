-- What a script has to know about the server that runs it.

-- A full server refuses a script only if its first write can grow. A script that must work on a full server, so that
-- workers can drain it, calls this first.
function server.evenWhenFull()
  call('HDEL', K.meta, '')
end

-- As a script's first write, this makes a full server refuse the script whole.
function server.refuseWhenFull()
  call('HSET', K.meta, 'format', C.FORMAT)
end

function server.markFormat()
  if not meta.format then run('HSET', K.meta, 'format', C.FORMAT) end
end

function server.isPaused()
  return meta.paused or (meta.pausedUntil and tonumber(meta.pausedUntil) > now)
end

-- Sends a message to one listener of a process (see inbox.ts), and returns whether anyone on this server heard it.
-- An ACL may forbid it. The process then cannot subscribe either, and polls.
-- A long body may come in two parts, which spares Lua a copy.
function server.post(channel, address, body, rest)
  local heard = redis.pcall('PUBLISH', channel, address .. '\t' .. body .. (rest or ''))
  return type(heard) == 'number' and heard > 0
end

function server.isListening(channel)
  return (redis.pcall('PUBSUB', 'NUMSUB', channel)[2] or 0) > 0
end

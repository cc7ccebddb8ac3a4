-- Those who wait for a pending command. `watchers` maps its id to a line for each: a channel, a token, and whether it
-- wants to hear of every change. A message can be lost, so an ending is also kept under the watcher's token until
-- the watcher says that it has it.
local LINE = '([^\t]*)\t([^\t]*)\t(%d)\n'

local function lineOf(watch)
  return watch.channel .. '\t' .. watch.token .. (watch.changes and '\t1\n' or '\t0\n')
end

function watchers.add(id, watch)
  local text = run('HGET', K.watchers, id) or ''
  if not string.find(text, '\t' .. watch.token .. '\t', 1, true) then
    run('HSET', K.watchers, id, text .. lineOf(watch))
  end
end

function watchers.remove(id, token)
  local text = mayExist(K.watchers) and run('HGET', K.watchers, id)
  if not text then return end
  text = string.gsub(text, LINE, function(_, other)
    return other == token and '' or nil
  end)
  if text == '' then
    run('HDEL', K.watchers, id)
  else
    run('HSET', K.watchers, id, text)
  end
end

function watchers.changed(ids)
  if not mayExist(K.watchers) then return end
  for _, text in ipairs(each('HMGET', K.watchers, ids)) do
    for channel, token, changes in string.gmatch(text or '', LINE) do
      if changes == '1' then server.post(channel, token, 'changed') end
    end
  end
end

-- A large ending is not sent along, since a server drops a subscriber that falls too many bytes behind.
function watchers.ended(id, text, ending)
  later('HDEL', K.watchers, id)
  for channel, token in string.gmatch(text, LINE) do
    notes.keep(C.NOTE_ENDING .. token, ending, now + C.ENDING_KEPT_MS)
    server.post(channel, token, #ending <= C.LARGE_BYTES and ending or 'ended')
  end
end

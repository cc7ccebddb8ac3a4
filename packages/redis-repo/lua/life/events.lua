-- The outcomes of a queue's commands, recorded only while someone follows them. Each script adds one entry to a stream,
-- with all its events. The entry's id is the count of events so far, which tells a slow follower how many it missed.
-- `followers` maps each follower's address to the time until which it follows and its channel.
local pending = {}

local function save()
  local count = run('HINCRBY', K.meta, 'events', #pending)
  run(
    'XADD',
    K.events,
    'MINID',
    math.max(0, count - C.EVENTS_KEPT + 1),
    string.format('%d-0', count),
    'events',
    cjson.encode(pending)
  )
  pending = {}
  local fields = run('HGETALL', K.followers)
  for at = 1, #fields, 2 do
    server.post(string.match(fields[at + 1], ' (.*)$'), fields[at], '')
  end
end

function events.followed()
  return meta.followedUntil and tonumber(meta.followedUntil) > now or false
end

-- `facts` has the command's `name`, and may have the `run` that caused the event and an `error` as JSON.
function events.add(kind, id, facts)
  if not events.followed() then return end
  local attempt, failure = facts.run or {}, nil
  if kind ~= 'succeeded' and (facts.error or '') ~= '' then
    local stored = cjson.decode(facts.error)
    failure = { name = stored.name, message = stored.message, code = stored.code }
  end
  pending[#pending + 1] = {
    type = kind,
    id = id,
    name = facts.name,
    at = now,
    attempt = attempt.attempt,
    durationMs = attempt.durationMs,
    error = failure,
  }
  atEnd(save)
end

-- Call it after any change to `followers`. With the last follower, the events go too.
function events.dropLapsedFollowers()
  local fields, latest = run('HGETALL', K.followers), 0
  for at = 1, #fields, 2 do
    local followsUntil = tonumber(string.match(fields[at + 1], '^%d+'))
    if followsUntil <= now then
      run('HDEL', K.followers, fields[at])
    else
      latest = math.max(latest, followsUntil)
    end
  end
  timers.clear('followers', '')
  if latest > 0 then
    run('HSET', K.meta, 'followedUntil', string.format('%d', latest))
    timers.set('followers', '', latest)
  else
    run('HDEL', K.meta, 'followedUntil')
    run('UNLINK', K.events)
  end
  meta.followedUntil = latest > 0 and latest
  return #fields
end

-- Pauses or resumes a queue or one tenant, or sets its limits. With neither `paused` nor `limits`, it undoes the
-- limits.
local writer, sequence, request = ARGV[1], ARGV[2], cjson.decode(ARGV[3])
server.evenWhenFull()
local earlier = tokens.check(writer, sequence)
if earlier then return earlier end

if request.tenant then
  local rules = tenants.rules(request.tenant)
  if request.paused == nil then
    rules.limits = request.limits
  else
    rules.paused = request.paused or nil
  end
  if request.paused == false then rules.pausedUntil = nil end
  tenants.saveRules(request.tenant)
elseif request.paused then
  run('HSET', K.meta, 'paused', '1')
elseif request.paused == false then
  run('HDEL', K.meta, 'paused', 'pausedUntil')
  offers.wakeAll()
else
  limits.override(request.limits)
end
return tokens.sign('')

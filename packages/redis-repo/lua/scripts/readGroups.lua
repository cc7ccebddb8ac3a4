-- Replies with name and group, joined by a tab, and the count, for each of the largest groups of failed commands.
server.evenWhenFull()
for _, class in ipairs(run('HKEYS', K.retention)) do
  if
    string.sub(class, 1, 1) == C.CLASS_FAILED
    and retention.countExpired(class) > 0
    and retention.trim(class) == C.BATCH_COUNT
  then
    break
  end
end
return run('ZREVRANGE', K.groups, '0', C.FAILURE_GROUPS_LISTED - 1, 'WITHSCORES')

-- Tells where a command is.

-- For a pending command. One that has fallen due is ready, although it may still be among the delayed.
function states.of(id)
  local lease, mark = holds.ownerOf(id)
  if lease and mark ~= C.MARK_GHOST then return 'running' end
  local route = routes.get(id)
  if route and route.blocked then return 'blocked' end
  local wakeAt = mayExist(K.waiting) and tonumber(run('ZSCORE', K.waiting, id))
  if wakeAt then return 'waiting' end
  return (delays.scoreOf(id, route) or 0) > delays.dueScore() and 'delayed' or 'ready'
end

-- As an operator sees it: a command that a worker has only prefetched is ready.
function states.shown(id)
  local state = states.of(id)
  return state == 'running' and leases.prefetched((holds.ownerOf(id)))[id] and 'ready' or state
end

-- The head of a failed command, unless it has expired.
function states.failedHead(id)
  local head = mayExist(K.failed) and records.readHead(K.failed, id)
  if not head or retention.hasExpired(C.CLASS_FAILED .. head.name, tonumber(head.dueAt) or now) then return nil end
  return head
end

-- For any id: its state, and its record's head or, if it is completed, its ending. Returns nil for an unknown id.
function states.find(id)
  local head = records.readHead(K.pending, id)
  if head then return states.shown(id), head end
  head = states.failedHead(id)
  if head then return 'failed', head end
  local ending = completions.read(id)
  return ending and 'completed', ending
end

-- Whether an id has a place anywhere but in the `ready` list. A ghost has no record, so it keeps no place for one.
local function isPlaced(id)
  local lease, mark = holds.ownerOf(id)
  return (lease and mark ~= C.MARK_GHOST)
    or routes.get(id)
    or delays.scoreOf(id, nil)
    or (mayExist(K.waiting) and run('ZSCORE', K.waiting, id))
end

-- The arguments are ids. Replies with those that have a place from which they may enter the `ready` list later.
local ids, placed = ARGV, {}
for _, id in ipairs(ids) do
  if isPlaced(id) then placed[#placed + 1] = id end
end
return placed

-- Deletes fields of the queue's own failed hash, which may be indexed. The arguments are each field and the value that
-- was copied from it.
for at = 1, #ARGV, 2 do
  local field, copied = ARGV[at], ARGV[at + 1]
  if run('HGET', K.failed, field) == copied then failures.discard(field) end
end

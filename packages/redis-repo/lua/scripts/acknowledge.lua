-- Forgets the last writes of the writers that are its arguments.
local names = {}
for index, writer in ipairs(ARGV) do
  names[index] = C.NOTE_WRITE .. writer
end
notes.discard(names)

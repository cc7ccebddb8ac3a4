-- Replies with the time and every step of the totals, or of the activity by name, as JSON.
local byName = ARGV[1] == 'activity'
return { now, run('HVALS', byName and K.activity or K.history) }

-- Runs the timers that are due, for a caller that cannot count on a worker to. Replies 1 if more are due.
server.evenWhenFull()
housekeeping.runTimers()
return (ranges.lowestScore(K.timers) or math.huge) <= now and 1 or 0

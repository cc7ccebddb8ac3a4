-- Replies with each lease of the queue and its description, whether or not its worker is alive.
return run('HGETALL', K.workers)

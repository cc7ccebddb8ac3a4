-- Renews a lease for a worker that cannot make an exchange.
local lease, leaseMs = ARGV[1], ARGV[2]
server.evenWhenFull()
if run('HEXISTS', K.holdings, lease) == 1 then run('ZADD', K.leases, 'XX', now + leaseMs, lease) end

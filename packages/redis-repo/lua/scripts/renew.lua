-- Renews a lease for a worker that cannot make an exchange, and so could not start a new command either.
local lease, leaseMs = ARGV[1], ARGV[2]
server.evenWhenFull()
if run('HEXISTS', K.holdings, lease) == 0 then return end
run('ZADD', K.leases, 'XX', now + leaseMs, lease)
offers.withdraw(lease)
alarm.resign(lease)

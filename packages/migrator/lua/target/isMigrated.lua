-- Replies with 1 if recordPass.lua has marked the server as migrated.
return run('HGET', K.meta, 'migration') == 'done' and 1 or 0

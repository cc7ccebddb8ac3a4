-- Replies with facts about one command as JSON and with its record, or with nothing. Without `content` the record is
-- only its head, and for a completed command it is empty.
local request = cjson.decode(ARGV[1])
local id = request.id
local state, head = states.find(id)
if not state then return {} end
local facts = listing.factsOf(id, state, head)
local lease = state == 'running' and holds.ownerOf(id)
facts.worker = lease and (leases.describe(lease) or {}).id or nil
facts.progress = state == 'running' and run('HGET', K.progress, id) or nil
facts.result = state == 'completed' and run('HGET', K.results, id) or nil
facts.logs, facts.runs = run('HGET', K.logs, id) or '', run('HGET', K.runs, id) or ''
facts.parent, facts.journaled = run('HGET', K.parents, id) or nil, journals.exists(id)
if head.run then facts.runs = facts.runs .. cjson.encode(head.run) .. '\n' end
if state == 'completed' then return { cjson.encode(facts), '' } end
local whole = request.content and run('HGET', state == 'failed' and K.failed or K.pending, id)
return { cjson.encode(facts), whole or records.headText(head) }

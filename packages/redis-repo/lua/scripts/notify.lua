-- Adds a notification to a pending command's journal. Replies 'stored', 'unknown' or 'full'.
local writer, sequence, request, value = ARGV[1], ARGV[2], cjson.decode(ARGV[3]), ARGV[4]
local earlier = tokens.check(writer, sequence)
if earlier then return earlier end
local head = records.readHead(K.pending, request.id)
if not head or head.name ~= request.name then return 'unknown' end
if (journals.get(request.id) or { notes = 0 }).notes >= C.NOTIFICATIONS_KEPT then return 'full' end
server.refuseWhenFull()
journals.notify(journals.open(request.id), request.topic, value)
return tokens.sign('stored')

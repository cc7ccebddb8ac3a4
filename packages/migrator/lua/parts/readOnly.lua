-- Starts a script that a dry run may call, in place of the prelude's check of the format.
--
-- The prelude refuses format 1, and the client answers that refusal by upgrading the queue, which shuts out its old
-- workers. So this lets format 1 and an unfinished upgrade through, and refuses only a format that it does not know.
-- The script must write nothing, and read only what the upgrade leaves as it is, such as the records and the marks.
local isKnownFormat = meta.format == '1' or meta.format == C.UPGRADING or meta.format == C.FORMAT
if meta.format and not isKnownFormat then return redis.error_reply('REFUSED KEELQ_FORMAT ' .. meta.format) end

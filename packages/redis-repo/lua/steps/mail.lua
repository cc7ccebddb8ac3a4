-- Messages for other queues, which may lie on other servers. They are stored by the script that causes them, and
-- work/courier.ts carries them over in order. The receiving queue remembers the position of the last letter from each
-- sender, so each is applied once, however many couriers carry it and wherever one dies.
--
-- A letter is a member of `mail`: the receiving queue, a tab, a position, and a JSON list of messages.
local MESSAGES_IN_LETTER = 250
local unsent = {}

local function post(queue)
  later('ZADD', K.mail, '0', queue .. '\t' .. positions.next() .. cjson.encode(unsent[queue]))
  unsent[queue] = nil
end

local function postAll()
  for queue in pairs(unsent) do
    post(queue)
  end
  -- An exchange carries the mail itself. After any other script a worker has to come for it.
  offers.wakeOne()
end

function mail.send(queue, message)
  local messages = unsent[queue] or {}
  messages[#messages + 1], unsent[queue], touched[K.mail] = message, messages, true
  if #messages == MESSAGES_IN_LETTER then post(queue) end
  atEnd(postAll)
end

function mail.waiting()
  return next(unsent) ~= nil or run('EXISTS', K.mail) == 1
end

-- Commands that a step has dispatched. `parents` maps a child's id to a link: its parent's id and journal token, its
-- group and index, and the parent's queue if that is another. Three things pass between the two: the child itself,
-- its ending, and a cancel. Each is a message, which is applied at once within a queue and otherwise sent by mail.lua.
--
-- A link has `failed` once its child has reported a failure. It has `others` once a debounce has merged its child with
-- another dispatch: the links of the earlier parents, which all get the same ending.
local groups = {}

local function childKey(group, index)
  return string.format('child/%s/%07d', group, index)
end

local function isDecided(group)
  return group.ended == group.total or (group.failFast and group.failed > 0)
end

local function saveGroups()
  for _, open in pairs(groups) do
    local journal = journals.get(open.parent)
    if journal and journal.token == open.token then journals.put(journal, open.key, cjson.encode(open.group)) end
  end
  groups = {}
end

-- Applies a change to a group, and signals the parent if that decides it.
local function changeGroup(journal, name, change)
  local key = 'group/' .. name
  local open = groups[journal.token .. key]
  if not open then
    local text = journals.value(journal, key)
    local group = text and cjson.decode(text) or { spawned = 0, ended = 0, failed = 0, failFast = false }
    open = { parent = journal.id, token = journal.token, key = key, group = group }
    groups[journal.token .. key] = open
    atEnd(saveGroups)
  end
  local wasDecided = isDecided(open.group)
  change(open.group)
  if not wasDecided and isDecided(open.group) then journals.signal(journal) end
end

local function pass(queue, message)
  if queue then
    mail.send(queue, message)
  else
    children.receive(message, nil)
  end
end

local RECEIVERS = {}

local function linkOf(id)
  local text = run('HGET', K.parents, id)
  return text and cjson.decode(text)
end

local function lateEndingNote(id, link)
  return C.NOTE_LATE_ENDING .. (link.queue or '') .. '\t' .. link.token .. '\t' .. id
end

-- The parent is being retried, so a child that it had before goes on from where it was, for the new group. Returns
-- false if there is no such child: a command that merely has its id belongs to someone else.
local function resume(id, link)
  local note = lateEndingNote(id, link)
  local lateEnding = run('HGET', K.notes, note)
  if lateEnding then
    notes.discard({ note })
    pass(link.queue, { kind = 'ended', link = link, ending = lateEnding, succeeded = true })
    return true
  end
  local old = linkOf(id)
  if not old or old.token ~= link.token or old.queue ~= link.queue or old.group == link.group then return false end
  if not operator.retry(id) and run('HEXISTS', K.pending, id) == 0 then return false end
  link.others = old.others
  later('HSET', K.parents, id, cjson.encode(link))
  return true
end

-- The link for a child that has replaced a waiting command, and now stands for that one too.
local function sharedLink(id, link)
  local old = linkOf(id)
  local shared = { others = old and old.others or {} }
  for field, value in pairs(link) do
    shared[field] = value
  end
  if old then
    shared.others[#shared.others + 1], old.others = old, nil
  end
  return shared
end

function children.hasRoomForParent(id)
  local link = mayExist(K.parents) and linkOf(id)
  return not link or #(link.others or {}) + 1 < C.PARENTS_OF_CHILD
end

function RECEIVERS.spawn(message, fromQueue)
  local link = message.link
  link.queue = fromQueue
  if message.resume and resume(message.id, link) then return end
  local outcome, id = admission.admit(message.id, message.body, message.options)
  if outcome == 'duplicate' then return pass(fromQueue, { kind = 'ended', link = link, ending = '"duplicate"' }) end
  later('HSET', K.parents, id, cjson.encode(outcome == 'debounced' and sharedLink(id, link) or link))
  if id ~= message.id then pass(fromQueue, { kind = 'renamed', link = link, id = id }) end
end

-- Returns the parent's journal and the entry of a child that has not ended, unless either is gone.
local function openEntry(link)
  local journal = journals.get(link.id)
  local text = journal and journal.token == link.token and journals.value(journal, childKey(link.group, link.index))
  -- Inside a JSON string every quote is escaped, so this can only be the field.
  if not text or string.find(text, ',"ending":', 1, true) then return nil end
  return journal, text
end

-- A debounced child has taken over the id of the command that it replaced.
function RECEIVERS.renamed(message)
  local journal, text = openEntry(message.link)
  if not journal then return end
  local entry = cjson.decode(text)
  entry.id = message.id
  journals.update(journal, childKey(message.link.group, message.link.index), cjson.encode(entry))
end

function RECEIVERS.ended(message)
  local link = message.link
  local journal, text = openEntry(link)
  if not journal then return end
  journals.update(
    journal,
    childKey(link.group, link.index),
    string.sub(text, 1, -2) .. ',"ending":' .. message.ending .. '}'
  )
  changeGroup(journal, link.group, function(group)
    group.ended = group.ended + 1
    if not message.succeeded then
      group.failed, group.firstFailed = group.failed + 1, group.firstFailed or link.index
    end
  end)
end

-- A child that stands for other dispatches too is left to run.
function RECEIVERS.cancel(message, fromQueue)
  local link = linkOf(message.id) or {}
  if link.token == message.token and link.queue == fromQueue and not link.others then operator.cancel(message.id) end
end

-- `fromQueue` is nil for a message from this queue.
function children.receive(message, fromQueue)
  RECEIVERS[message.kind](message, fromQueue)
end

-- Each of `spawn.children` has an `id`, a `body`, `options`, its `queue`, and `remote` if that is another.
function children.spawn(journal, spawn)
  local first
  changeGroup(journal, spawn.group, function(group)
    first, group.failFast = group.spawned, spawn.failFast
    group.spawned = first + #spawn.children
    if spawn.last then group.total = group.spawned end
  end)
  for offset, child in ipairs(spawn.children) do
    local link = { id = journal.id, token = journal.token, group = spawn.group, index = first + offset - 1 }
    journals.put(
      journal,
      childKey(spawn.group, link.index),
      cjson.encode({ queue = child.queue, id = child.id, remote = child.remote })
    )
    pass(
      child.remote and child.queue,
      { kind = 'spawn', id = child.id, body = child.body, options = child.options, link = link, resume = spawn.resume }
    )
  end
end

-- Decodes the links of commands that are ending, and reads their entries in their parents' journals all at once.
function children.linksOf(ids)
  local links, fields = each('HMGET', K.parents, ids), {}
  for index, text in ipairs(links) do
    local link = text and cjson.decode(text)
    links[index] = link
    if link and not link.queue then fields[#fields + 1] = link.token .. '/' .. childKey(link.group, link.index) end
  end
  journals.preload(fields)
  return links
end

-- A parent takes no notice of a second ending. But if an operator retries it too, it must not dispatch anew a child
-- that has succeeded meanwhile, so that ending is kept for `resume`.
local function reportTo(id, link, text, ending)
  local succeeded = ending.reason == 'succeeded'
  if not link.failed then
    return pass(link.queue, { kind = 'ended', link = link, ending = text, succeeded = succeeded })
  end
  if succeeded and not ending.error then notes.keep(lateEndingNote(id, link), text, now + C.LATE_ENDING_KEPT_MS) end
end

-- A failed child keeps its link for an operator to follow, and a replaced one hands it on with its id.
function children.report(id, link, ending, keepLink)
  local others = link.others
  if ending.reason == 'replaced' then
    link.others = others or {}
    return later('HSET', K.parents, id, cjson.encode(link))
  end
  local text, kept = endings.encode(ending), keepLink and cjson.decode(cjson.encode(link))
  if kept then
    kept.failed = true
    for _, other in ipairs(kept.others or {}) do
      other.failed = true
    end
    later('HSET', K.parents, id, cjson.encode(kept))
  else
    later('HDEL', K.parents, id)
  end
  link.others = nil
  for _, other in ipairs(others or {}) do
    reportTo(id, other, text, ending)
  end
  reportTo(id, link, text, ending)
end

function children.cancel(token, entry)
  if not entry.ending then pass(entry.remote and entry.queue, { kind = 'cancel', id = entry.id, token = token }) end
end

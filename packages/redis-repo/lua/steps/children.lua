-- Commands that a step has dispatched. `parents` maps a child's id to a link: its parent's id and journal token, its
-- group and index, and the parent's queue if that is another. Three things pass between the two: the child itself,
-- its ending, and a cancel. Each is a message, which is applied at once within a queue and otherwise sent by mail.lua.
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
  if queue then mail.send(queue, message) else children.receive(message, nil) end
end

local RECEIVERS = {}

function RECEIVERS.spawn(message, fromQueue)
  local link = message.link
  link.queue = fromQueue
  -- The parent is being retried, so a child that it had before goes on from where it was, for the new group.
  if message.resume and (operator.retry(message.id) or run('HEXISTS', K.pending, message.id) == 1) then
    return later('HSET', K.parents, message.id, cjson.encode(link))
  end
  local outcome, id = admission.admit(message.id, message.body, message.options)
  if outcome == 'duplicate' then return pass(fromQueue, { kind = 'ended', link = link, ending = '"duplicate"' }) end
  later('HSET', K.parents, id, cjson.encode(link))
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
  journals.update(journal, childKey(link.group, link.index), string.sub(text, 1, -2) .. ',"ending":' .. message.ending .. '}')
  changeGroup(journal, link.group, function(group)
    group.ended = group.ended + 1
    if not message.succeeded then group.failed, group.firstFailed = group.failed + 1, group.firstFailed or link.index end
  end)
end

function RECEIVERS.cancel(message, fromQueue)
  local link = cjson.decode(run('HGET', K.parents, message.id) or '{}')
  if link.token == message.token and link.queue == fromQueue then operator.cancel(message.id) end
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
    journals.put(journal, childKey(spawn.group, link.index), cjson.encode({ queue = child.queue, id = child.id, remote = child.remote }))
    pass(child.remote and child.queue, { kind = 'spawn', id = child.id, body = child.body, options = child.options, link = link, resume = spawn.resume })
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

-- A failed child keeps its link for an operator to follow. Its parent takes no notice of a second ending.
function children.report(id, link, ending, keepLink)
  if not keepLink then later('HDEL', K.parents, id) end
  pass(link.queue, { kind = 'ended', link = link, ending = endings.encode(ending), succeeded = ending.reason == 'succeeded' })
end

function children.cancel(token, entry)
  if not entry.ending then pass(entry.remote and entry.queue, { kind = 'cancel', id = entry.id, token = token }) end
end

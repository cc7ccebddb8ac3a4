-- Chooses the next ready commands: the best band first, and within a band one command from each line in turn.
-- Choosing changes nothing, apart from holding back the lines of tenants that have no room. The caller then says how
-- many of the chosen it takes, since it may find them too large.
local PLAIN_BAND = lines.bandOf(0)

local function byTurn(a, b)
  return a.order < b.order
end

-- The first `count` lines that may be served, and whether there may be others.
local function frontOfRing(prefixes, withPlain, count)
  local sources, names = {}, {}
  for _, prefix in ipairs(prefixes) do
    for _, member in ipairs(ranges.under(K.ring, prefix, count)) do
      local shelf, band, turn, tenant = string.match(member, '^([^\t]*)\t([^\t]*)\t(%d+)\t(.*)$')
      names[#names + 1] = shelf .. '\t' .. band .. '\t' .. tenant
      sources[#sources + 1] = { name = names[#names], band = band, order = band .. turn, tenant = tenant, taken = 0 }
    end
  end
  if withPlain and run('EXISTS', K.ready) == 1 then
    local turn = run('HGET', K.meta, 'plainTurn') or ''
    sources[#sources + 1] = { band = PLAIN_BAND, order = PLAIN_BAND .. turn, tenant = '', taken = 0 }
  end
  if #sources > #names or #prefixes > 1 then table.sort(sources, byTurn) end
  local cut = #names >= count
  for index = #sources, count + 1, -1 do
    sources[index], cut = nil, true
  end
  names = {}
  for _, source in ipairs(sources) do
    names[#names + 1] = source.name
  end
  lines.load(names)
  return sources, cut
end

-- The id at an index of a source. It reads `share` at first, and `most` if the other lines have run dry.
local function idAt(source, index, share, most)
  if not source.name then
    if not source.ids then
      source.ids, source.goesOn = plainLine.peek(most)
    end
    return source.ids[index]
  end
  local line = lines.state(source.name)
  if index > line.size then return nil end
  if not source.members or index > source.asked then
    source.asked = source.members and most or share
    source.members = ranges.under(K.lines, source.name, source.asked + 1)
  end
  return source.members[index] and lines.idIn(line, source.members[index])
end

-- Goes round the sources of one band until they are dry or the choice is full.
local function goRound(choice, band, count, once)
  local share, used = math.ceil((count - #choice.ids) / #band), choice.usedByTenant
  for round = 1, once and 1 or count do
    local left = {}
    for _, source in ipairs(band) do
      if #choice.ids == count then return end
      local tenant = source.tenant
      local room = tenant == '' and math.huge or tenants.room(tenant)
      local id = room > (used[tenant] or 0) and idAt(source, round, share, count)
      if id then
        choice.ids[#choice.ids + 1], choice.from[#choice.from + 1] = id, source
        used[tenant], left[#left + 1] = (used[tenant] or 0) + 1, source
      elseif room <= 0 then
        lines.hold(lines.state(source.name))
        choice.heldBack = choice.heldBack + 1
      elseif source.goesOn then
        -- Dead entries hide the rest of the plain line, and nothing of a lower priority may go before it.
        choice.complete = false
      end
    end
    if #left == 0 then return end
    band = left
  end
end

-- `prefixes` are shelves, or a shelf and a band. The choice has `ids`, and `heldBack` for the lines that it held.
function turns.choose(prefixes, withPlain, count)
  if #prefixes == 0 then return { ids = plainLine.peek(count), heldBack = 0 } end
  local sources, cut = frontOfRing(prefixes, withPlain, count)
  local choice = { ids = {}, from = {}, sources = sources, usedByTenant = {}, heldBack = 0, complete = true }
  local band = {}
  for index, source in ipairs(sources) do
    band[#band + 1] = source
    local following = sources[index + 1]
    if not following or following.band ~= source.band then
      -- Lines that were not read may belong to the last band, and their turn comes before a second round.
      goRound(choice, band, count, cut and not following)
      if #choice.ids == count or not choice.complete then break end
      band = {}
    end
  end
  return choice
end

-- Takes the first `count` chosen ids out of their lines.
function turns.take(choice, count)
  if not choice.from then return plainLine.drop(count) end
  for index = 1, count do
    local source = choice.from[index]
    source.taken, source.lastIndex = source.taken + 1, index
  end
  for index = 1, count do
    local source = choice.from[index]
    if source.lastIndex == index and source.name then
      lines.served(lines.state(source.name), source.members, source.taken)
    elseif source.lastIndex == index then
      later('HSET', K.meta, 'plainTurn', positions.next())
    end
  end
  for _, source in ipairs(choice.sources) do
    if source.ids then plainLine.drop(source.taken) end
    -- Only a server that lost half a script has a line with no members.
    if source.members and #source.members == 0 then lines.served(lines.state(source.name), {}, 0) end
  end
end

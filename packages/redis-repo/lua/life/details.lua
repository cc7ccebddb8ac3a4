-- A command's log lines and its last runs. Each is one JSON value a line, and lasts as long as the command's record.

local function append(key, id, added, most)
  local text, count = (run('HGET', key, id) or '') .. added, 0
  for _ in string.gmatch(text, '\n') do
    count = count + 1
  end
  local from = 1
  for _ = most + 1, count do
    from = string.find(text, '\n', from, true) + 1
  end
  run('HSET', key, id, string.sub(text, from))
end

function details.addLogs(id, text)
  append(K.logs, id, text, C.LOG_LINES)
end

function details.addRun(id, attempt)
  append(K.runs, id, cjson.encode(attempt) .. '\n', C.RUNS_KEPT)
end

function details.drop(ids)
  if mayExist(K.logs) then each('HDEL', K.logs, ids) end
  if mayExist(K.runs) then each('HDEL', K.runs, ids) end
end

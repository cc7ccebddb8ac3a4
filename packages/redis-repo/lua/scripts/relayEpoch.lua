local source = ARGV[1]
return run('HGET', K.notes, C.NOTE_EPOCH .. source) or ''

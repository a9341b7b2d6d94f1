// Lock a thesaurus against other editors, and against the start of a sync's writes.
MATCH (t:Kgt {kgt: $kgt})
SET t.kgt_lock = true
REMOVE t.kgt_lock

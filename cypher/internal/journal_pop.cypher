// Take the last step of curation out of the journal.
MATCH (entry:Kgt) WHERE entry.kgt STARTS WITH $prefix
WITH entry, entry.decisions AS decisions ORDER BY entry.number DESC LIMIT 1
DELETE entry
RETURN decisions

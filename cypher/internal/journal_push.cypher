// Record the earlier decisions of one step of curation.
OPTIONAL MATCH (entry:Kgt) WHERE entry.kgt STARTS WITH $prefix
WITH coalesce(max(entry.number), 0) + 1 AS number
CREATE (:Kgt {kgt: $prefix + randomUUID(), number: number, decisions: $decisions})

// Record a step of curation.
OPTIONAL MATCH (earlier:Kgt) WHERE earlier.kgt STARTS WITH $prefix
WITH coalesce(max(earlier.number), 0) + 1 AS number
CREATE (step:Kgt {number: number})
SET step += $step

// A value that changes with every step of curation, and with every undo.
MATCH (step:Kgt) WHERE step.kgt STARTS WITH $prefix
WITH step ORDER BY step.number DESC
RETURN count(step) AS steps, head(collect(step.kgt)) AS last

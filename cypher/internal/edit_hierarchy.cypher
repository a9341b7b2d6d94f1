// The decisions that place live words, as [start, end, type, properties]: all but `related`.
MATCH (a)-[d:ACCEPTED|REJECTED]->(b) WHERE a.kgt STARTS WITH $prefix AND b.kgt STARTS WITH $prefix
  AND a.retired IS NULL AND b.retired IS NULL AND (type(d) = 'REJECTED' OR d.relation <> 'related')
WITH collect([a.text, b.text, type(d), d {.relation}]) AS decisions
RETURN CASE WHEN any(d IN decisions WHERE d[3].relation = 'broader') THEN decisions ELSE [] END AS rows

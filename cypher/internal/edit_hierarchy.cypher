// The decisions that place live words: broader, and the equivalences.
MATCH (a)-[d:ACCEPTED]->(b) WHERE a.kgt STARTS WITH $prefix AND b.kgt STARTS WITH $prefix
  AND a.retired IS NULL AND b.retired IS NULL AND d.relation IN $relations
RETURN a.text AS a, b.text AS b, d.relation AS relation

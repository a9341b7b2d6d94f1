// Put back what a step replaced on some pairs, and forget the step. Notes added since are kept.
MATCH (step:Kgt {kgt: $step})
DELETE step
WITH count(*) AS deleted
UNWIND $pairs AS pair
MATCH (a:Kgt {kgt: pair[0]})
MATCH (b:Kgt {kgt: pair[1]})
WITH a, b, [(a)-[d:ACCEPTED|REJECTED]-(b) | d] AS current
CALL (a, b, current) {
  MATCH (a)-[old:UNDONE {kgt_step: $step}]-(b)
  WITH old, startNode(old) AS start, endNode(old) AS end, properties(old) AS was,
    coalesce(properties(head(current)), {}) AS notes
  CREATE (start)-[d:$(was.kgt_type)]->(end)
  SET d = was, d += notes,
    d += was {.relation, .synonym, .by, .at, .kgt_sheet, kgt_step: null, kgt_type: null}
  DELETE old
}
FOREACH (d IN current | DELETE d)

// Replace the decisions on pairs. Each old one is copied to an UNDONE relationship of this step.
// A row is [a, b, new ones]; a new one is [start, type, properties, id of the old one that it
// replaces], and takes over that one's notes.
UNWIND $rows AS row
MATCH (a:Kgt {kgt: row[0]})
MATCH (b:Kgt {kgt: row[1]})
WITH a, b, row, [(a)-[old:ACCEPTED|REJECTED]-(b) | old] AS olds
CALL (a, b, row) {
  UNWIND row[2] AS new
  OPTIONAL MATCH ()-[model]->() WHERE elementId(model) = new[3]
  WITH new, coalesce(properties(model), {}) AS notes,
    CASE new[0] WHEN a.kgt THEN a ELSE b END AS start, CASE new[0] WHEN a.kgt THEN b ELSE a END AS end
  CREATE (start)-[d:$(new[1])]->(end)
  SET d = notes, d += new[2]
}
WITH collect(olds) AS all
UNWIND all AS olds
UNWIND olds AS old
WITH old, startNode(old) AS start, endNode(old) AS end
CREATE (start)-[copy:UNDONE]->(end)
SET copy = properties(old), copy.kgt_step = $step, copy.kgt_type = type(old)
DELETE old

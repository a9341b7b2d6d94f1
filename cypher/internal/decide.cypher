// Set the decision on pairs, from rows of [identity, identity, type or null, synonym].
// What the user noted on an earlier decision moves to the new one.
UNWIND $rows AS row
MATCH (a:Kgt {kgt: row[0]})
MATCH (b:Kgt {kgt: row[1]})
CALL (a, b) {
  MATCH (a)-[old:ACCEPTED|REJECTED]-(b)
  WITH old, properties(old) AS notes
  DELETE old
  RETURN coalesce(head(collect(notes)), {}) AS notes
}
WITH a, b, row, notes WHERE row[2] IS NOT NULL
CREATE (a)-[new:$(row[2])]->(b)
SET new = notes, new.synonym = row[3]

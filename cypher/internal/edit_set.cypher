// Rows are [identity, properties]. A missing node is created, as a Word if it has a text.
UNWIND $rows AS row
MERGE (n:Kgt {kgt: row[0]})
SET n += row[1]
FOREACH (_ IN CASE WHEN n.text IS NULL THEN [] ELSE [1] END | SET n:Word)

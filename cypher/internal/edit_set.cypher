// Rows are [identity, properties]. A missing node is created, as a Word or a Concept if it is one.
UNWIND $rows AS row
MERGE (n:Kgt {kgt: row[0]})
SET n += row[1]
FOREACH (_ IN CASE WHEN n.text IS NULL THEN [] ELSE [1] END | SET n:Word)
FOREACH (_ IN CASE WHEN n.kgt_is_concept THEN [1] ELSE [] END | SET n:Concept)

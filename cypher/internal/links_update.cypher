// Rows are [element id, properties]. A retired relationship comes back.
UNWIND $rows AS row
MATCH ()-[r]->() WHERE elementId(r) = row[0] AND r.kgt IS NOT NULL
SET r += row[1], r.retired = null

// Rows are [element id, properties]. A retired relationship comes back.
UNWIND $rows AS row
MATCH (a)-[r]->() WHERE elementId(r) = row[0] AND r.kgt IS NOT NULL AND a.kgt STARTS WITH $own
SET r += row[1], r.retired = null

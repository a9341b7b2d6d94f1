// Format 2 to 3: rows are [element id, reason].
UNWIND $rows AS row
MATCH (a)-[r]->() WHERE elementId(r) = row[0] AND r.kgt IS NOT NULL AND a.kgt STARTS WITH $own
SET r.reason = row[1]

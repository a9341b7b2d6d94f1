// Create or change nodes that have no label but Kgt, from maps of properties.
UNWIND $rows AS row
MERGE (n:Kgt {kgt: row.kgt})
SET n += row

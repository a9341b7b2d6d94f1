// New relationships of a type, from rows of [start, end] or [start, end, properties].
UNWIND $rows AS row
MATCH (a) WHERE elementId(a) = row[0] AND a.kgt STARTS WITH $own
MATCH (b) WHERE elementId(b) = row[1] AND b.kgt STARTS WITH $own
CREATE (a)-[r:$($type)]->(b)
SET r = coalesce(row[2], {kgt: 1})

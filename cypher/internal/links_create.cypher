// New relationships of a type, from rows of [start, end].
UNWIND $rows AS row
MATCH (a) WHERE elementId(a) = row[0]
MATCH (b) WHERE elementId(b) = row[1]
CREATE (a)-[:$($type) {kgt: 1}]->(b)

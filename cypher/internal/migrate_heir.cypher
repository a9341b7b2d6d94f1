// Format 1 to 2: move a retired word's decisions to a live one, where that has none on the pair.
MATCH (old:Kgt {kgt: $old})-[d:ACCEPTED|REJECTED]-(other:Kgt)
MATCH (new:Kgt {kgt: $new}) WHERE other <> new AND NOT EXISTS { (new)-[:ACCEPTED|REJECTED]-(other) }
CREATE (new)-[moved:$(type(d))]->(other)
SET moved = properties(d)
DELETE d

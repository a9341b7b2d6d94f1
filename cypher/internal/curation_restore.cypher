// Rows are as curation.cypher gives them. A decision that is already stored for a pair stays.
UNWIND $rows AS row
MATCH (a:Kgt {kgt: $prefix + row.a})
MATCH (b:Kgt {kgt: $prefix + row.b})
WHERE NOT EXISTS { (a)-[:ACCEPTED|REJECTED]-(b) }
CREATE (a)-[d:$(row.type)]->(b)
SET d = row.properties

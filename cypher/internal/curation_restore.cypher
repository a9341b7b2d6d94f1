// Rows are as curation.cypher gives them.
UNWIND $rows AS row
MATCH (a:Kgt {kgt: $prefix + row.a})
MATCH (b:Kgt {kgt: $prefix + row.b})
CREATE (a)-[d:$(row.type)]->(b)
SET d = row.properties

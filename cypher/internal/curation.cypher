// For a backup: every decision, with the keys of its words and whatever else it holds.
MATCH (a)-[d:ACCEPTED|REJECTED]->(b) WHERE a.kgt STARTS WITH $prefix AND b.kgt STARTS WITH $prefix
RETURN substring(a.kgt, size($prefix)) AS a, substring(b.kgt, size($prefix)) AS b, type(d) AS type,
  properties(d) AS properties
ORDER BY a, b, type

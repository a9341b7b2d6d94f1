// New edges, from rows of [start, end, values].
UNWIND $rows AS row
MATCH (a) WHERE elementId(a) = row[0]
MATCH (b) WHERE elementId(b) = row[1]
WITH a, b, row[2] AS v
CREATE (a)-[:RELATED_TO {
  kgt: v[0], rank: v[1], score: v[2], chi2: v[3], count: v[4], similarity: v[5], sense: v[6]
}]->(b)

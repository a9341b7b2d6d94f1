// New edges. Each parameter is a column: $a and $b have the places of the two ends in $nodes.
CALL () {
  UNWIND $nodes AS id
  OPTIONAL MATCH (n) WHERE elementId(n) = id AND n.kgt STARTS WITH $own
  RETURN collect([n]) AS nodes
}
UNWIND range(0, size($a) - 1) AS i
WITH i, nodes[$a[i]][0] AS a, nodes[$b[i]][0] AS b WHERE a IS NOT NULL AND b IS NOT NULL
CREATE (a)-[:RELATED_TO {kgt: $stamp[i], rank: $rank[i], <<FIELD: $FIELD[i]>>}]->(b)

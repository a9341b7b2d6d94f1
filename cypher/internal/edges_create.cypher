// New edges. Each parameter is a column: $a and $b have the ids of the two ends.
UNWIND range(0, size($a) - 1) AS i
MATCH (a) WHERE elementId(a) = $a[i] AND a.kgt STARTS WITH $own
MATCH (b) WHERE elementId(b) = $b[i] AND b.kgt STARTS WITH $own
CREATE (a)-[:RELATED_TO {kgt: $stamp[i], rank: $rank[i], <<FIELD: $FIELD[i]>>}]->(b)

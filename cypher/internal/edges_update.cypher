// Give edges new values in place. Each parameter is a column.
UNWIND range(0, size($edge) - 1) AS i
MATCH (a)-[r]->() WHERE elementId(r) = $edge[i] AND r.kgt IS NOT NULL AND a.kgt STARTS WITH $own
SET r.kgt = $stamp[i], r.rank = $rank[i], <<r.FIELD = $FIELD[i]>>

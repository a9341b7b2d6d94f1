// Give edges new values in place. Each parameter is a column.
UNWIND range(0, size($edge) - 1) AS i
MATCH ()-[r]->() WHERE elementId(r) = $edge[i]
SET r.kgt = $stamp[i], r.rank = $rank[i], <<r.FIELD = $FIELD[i]>>

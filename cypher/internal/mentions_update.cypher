// Give MENTIONS new values in place. A retired one comes back. Each parameter is a column.
UNWIND range(0, size($link) - 1) AS i
MATCH ()-[r]->(w) WHERE elementId(r) = $link[i]
WITH i, r, w WHERE type(r) = 'MENTIONS' AND r.kgt IS NOT NULL AND w.kgt STARTS WITH $own
SET r.kgt = $stamp[i], r.count = $count[i], r.weight = $weight[i], r.retired = null

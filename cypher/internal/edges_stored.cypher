// kgt's edges from the nodes in $ids, as columns. `starts` has places in $ids.
UNWIND range(0, size($ids) - 1) AS i
MATCH (a) WHERE elementId(a) = $ids[i]
MATCH (a)-[r:RELATED_TO]->(b) WHERE r.kgt IS NOT NULL
RETURN collect(i) AS starts, collect(elementId(b)) AS ends,
  collect(elementId(r)) AS edges, collect(coalesce(r.kgt, 0)) AS stamps

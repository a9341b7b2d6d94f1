// For clustering: the edges from some words, as [word, neighbours, weights].
UNWIND $ids AS id
MATCH (w) WHERE elementId(w) = id
CALL (w) {
  MATCH (w)-[r:RELATED_TO]->(o) WHERE r.kgt > 0
  RETURN collect(o.kgt) AS neighbours, collect(r[$weight]) AS weights
}
RETURN collect([id, neighbours, weights]) AS rows

// For each of some words, its edges down to the rank $depth, or all, as [the other word's element
// id, score, rank]; with $values, every field. One read of all properties beats one for each.
UNWIND $ids AS id
MATCH (w) WHERE elementId(w) = id
CALL (w) {
  MATCH (w)-[edge:RELATED_TO]->(o) WHERE $depth IS NULL OR coalesce(edge.rank, 0) <= $depth
  WITH o, properties(edge) AS r WHERE r.kgt > 0
  RETURN collect(CASE WHEN $values THEN [elementId(o), <<r.FIELD>>, coalesce(r.rank, 0)]
    ELSE [elementId(o), r.score, coalesce(r.rank, 0)] END) AS edges
}
RETURN collect(id) AS ids, collect(edges) AS lists

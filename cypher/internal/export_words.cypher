// A page of live words, as [element id, properties].
MATCH (n:Kgt) WHERE $start < n.kgt < $end
WITH n ORDER BY n.kgt LIMIT $limit
WITH n, properties(n) AS w
RETURN max(w.kgt) AS last,
  collect(CASE WHEN NOT coalesce(w.retired, false) THEN [elementId(n), w] END) AS words

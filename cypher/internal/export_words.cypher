// A page of live words, as [identity, element id, text, language, count, forms, pos, termhood,
// community].
MATCH (n:Kgt) WHERE $start < n.kgt < $end
WITH n ORDER BY n.kgt LIMIT $limit
WITH n, properties(n) AS w
RETURN max(w.kgt) AS last, collect(CASE WHEN NOT coalesce(w.retired, false) THEN
  [w.kgt, elementId(n), w.text, w.language, w.count, w.forms, w.pos, w.termhood, w.community]
END) AS words

// The best terms, as [text, termhood, count, documents, pos]. Format 1 is not $tagged, and any
// properties with those names are the user's there.
MATCH (w:Kgt) WHERE w.kgt STARTS WITH $thesaurus + '/word/' AND w.retired IS NULL
WITH w, CASE WHEN $tagged THEN w END AS t WHERE $pos IS NULL OR t.pos IN $pos
WITH w, t ORDER BY coalesce(t.termhood, 0) DESC, coalesce(w.count, 0) DESC, w.text LIMIT $limit
RETURN collect([w.text, t.termhood, w.count, t.documents, t.pos]) AS terms

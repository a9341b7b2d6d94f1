// Every live word, as [text, termhood, pos, forms], the most frequent first. Format 1 is not $tagged.
MATCH (n:Kgt) WHERE n.kgt STARTS WITH $thesaurus + '/word/'
WITH properties(n) AS w WHERE w.retired IS NULL
WITH w, CASE WHEN $tagged THEN w END AS t
ORDER BY coalesce(w.count, 0) DESC, coalesce(t.termhood, 0) DESC, w.text
RETURN collect([w.text, t.termhood, t.pos, w.forms]) AS words

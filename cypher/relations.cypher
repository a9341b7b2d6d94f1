// A word's abbreviations, variants, synonyms, opposites, and broader and narrower terms.
// word2 is the full form, the preferred term or the broader one. Decisions overrule suggestions.
// :param {thesaurus: "demo", word: "matrix"}
MATCH (w:Word:Kgt {thesaurus: $thesaurus, text: $word})
USING INDEX SEEK w:Kgt(thesaurus, text) WHERE w.retired IS NULL
MATCH (w)-[r:SAME_AS|BROADER|OPPOSITE_OF|ACCEPTED]-(o:Word:Kgt) WHERE o.retired IS NULL
WITH w, o, r, type(r) = 'ACCEPTED' AS decided, CASE type(r)
  WHEN 'SAME_AS' THEN r.kind WHEN 'BROADER' THEN 'broader' WHEN 'OPPOSITE_OF' THEN 'opposite'
  ELSE coalesce(r.relation, CASE WHEN r.synonym THEN 'synonym' ELSE 'related' END)
END AS relation
WHERE (decided AND relation <> 'related') OR (r.kgt > 0 AND NOT EXISTS {
  (w)-[d:ACCEPTED|REJECTED]-(o)
  WHERE CASE type(d)
    WHEN 'ACCEPTED' THEN d.relation <> 'related'
    ELSE coalesce(d.relation, 'related') = 'related' OR (d.relation = relation AND (
      relation <> 'broader' OR startNode(d) = startNode(r))) OR (type(r) = 'SAME_AS'
      AND d.relation IN ['synonym', 'abbreviation', 'variant'])
  END
})
RETURN startNode(r).text AS word1, endNode(r).text AS word2, relation,
  CASE WHEN decided THEN 1.0 ELSE r.confidence END AS confidence, decided OR r.sure AS sure,
  CASE WHEN decided THEN 'decided by ' + coalesce(r.by, 'an editor') ELSE r.reason END AS reason
ORDER BY decided DESC, sure DESC, confidence DESC, word1, word2

// A word's related words, best first. Accepted pairs lead; rejected ones are left out.
// :param {thesaurus: "demo", word: "matrix", limit: 10}
MATCH (w:Word:Kgt {thesaurus: $thesaurus, text: $word})
USING INDEX SEEK w:Kgt(thesaurus, text) WHERE w.retired IS NULL
WITH w, [(w)-[:ACCEPTED]-(o) | o] AS accepted, [(w)-[no:REJECTED WHERE coalesce(no.relation, 'related') = 'related']-(o) | o] AS rejected
CALL (w, accepted) {
  MATCH (w)-[r:RELATED_TO]->(o) WHERE r.kgt > 0 AND o.retired IS NULL AND NOT o IN accepted
  RETURN o, r, r.rank AS rank, r.score AS score
  UNION ALL
  UNWIND accepted AS o
  WITH DISTINCT o WHERE o.thesaurus = $thesaurus AND o.retired IS NULL
  OPTIONAL MATCH (w)-[r:RELATED_TO]->(o) WHERE r.kgt > 0 AND o.retired IS NULL
  RETURN o, r, 0 AS rank, 1.0 AS score
}
WITH o, r, rank, score WHERE NOT o IN rejected
ORDER BY rank, o.text LIMIT toInteger($limit)
RETURN o.text AS word, score, r.chi2 AS chi2, r.count AS count, r.similarity AS similarity

// The words that two words both list, by the weaker of the two scores.
// :param {thesaurus: "demo", word: "mean", other: "median", limit: 10}
MATCH (a:Word:Kgt {thesaurus: $thesaurus, text: $word})
USING INDEX SEEK a:Kgt(thesaurus, text) WHERE a.retired IS NULL
MATCH (b:Word:Kgt {thesaurus: $thesaurus, text: $other})
USING INDEX SEEK b:Kgt(thesaurus, text) WHERE b.retired IS NULL
WITH a, b, [(a)-[no:REJECTED WHERE coalesce(no.relation, 'related') = 'related']-(o) | o] + [(b)-[no:REJECTED WHERE coalesce(no.relation, 'related') = 'related']-(o) | o] AS rejected
UNWIND [a, b] AS w
CALL (w) {
  MATCH (w)-[r:RELATED_TO]->(o) WHERE r.kgt > 0 AND o.retired IS NULL RETURN o, r.score AS score
  UNION ALL
  MATCH (w)-[:ACCEPTED]-(o:Kgt {thesaurus: $thesaurus}) RETURN o, 1.0 AS score
}
WITH rejected, w, o, max(score) AS score
WITH rejected, o, count(*) AS ends, min(score) AS score
WHERE ends = 2 AND NOT o IN rejected AND o.retired IS NULL
RETURN o.text AS word, score ORDER BY score DESC, word LIMIT toInteger($limit)

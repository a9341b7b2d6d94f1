// A word's related words by sense, the main sense first. Accepted words may join the first.
// :param {thesaurus: "demo", word: "order"}
MATCH (w:Word:Kgt {thesaurus: $thesaurus, text: $word})
USING INDEX SEEK w:Kgt(thesaurus, text) WHERE w.retired IS NULL
WITH w, [(w)-[no:REJECTED WHERE coalesce(no.relation, 'related') = 'related']-(o) | o] AS rejected
CALL (w) {
  MATCH (w)-[r:RELATED_TO]->(o) WHERE r.kgt > 0 AND o.retired IS NULL
  RETURN o, r.rank AS rank, r.sense AS sense
  UNION ALL
  MATCH (w)-[:ACCEPTED]-(o:Kgt {thesaurus: $thesaurus}) WHERE o.retired IS NULL
  RETURN o, 0 AS rank, null AS sense
}
WITH o, min(rank) AS rank, coalesce(max(sense), 1) AS sense, rejected WHERE NOT o IN rejected
WITH sense, o.text AS word ORDER BY rank, word
RETURN sense, collect(word) AS words ORDER BY sense

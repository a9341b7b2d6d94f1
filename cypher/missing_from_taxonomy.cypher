// A word's related words that the taxonomy lacks: candidates for new entries.
// :param {thesaurus: "demo", word: "matrix", limit: 10}
MATCH (w:Word:Kgt {thesaurus: $thesaurus, text: $word})
USING INDEX SEEK w:Kgt(thesaurus, text) WHERE w.retired IS NULL
WITH w, [(w)-[no:REJECTED WHERE coalesce(no.relation, 'related') = 'related']-(o) | o] AS rejected
CALL (w) {
  MATCH (w)-[r:RELATED_TO]->(o) WHERE r.kgt > 0 AND o.retired IS NULL RETURN o, r.score AS score
  UNION ALL
  MATCH (w)-[:ACCEPTED]-(o:Kgt {thesaurus: $thesaurus}) WHERE o.retired IS NULL
  RETURN o, 1.0 AS score
}
WITH rejected, o, max(score) AS score
WHERE NOT o IN rejected AND NOT EXISTS { (o)-[m:MEANS]->() WHERE m.kgt > 0 }
RETURN o.text AS word, score ORDER BY score DESC, word LIMIT toInteger($limit)

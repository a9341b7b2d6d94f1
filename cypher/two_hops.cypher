// Words within two steps through each word's best neighbours, by the product of the scores.
// :param {thesaurus: "demo", word: "matrix", breadth: 5, limit: 10}
MATCH (w:Word:Kgt {thesaurus: $thesaurus, text: $word})
USING INDEX SEEK w:Kgt(thesaurus, text) WHERE w.retired IS NULL
WITH w, [(w)-[no:REJECTED WHERE coalesce(no.relation, 'related') = 'related']-(o) | o] + w AS barred
CALL (w) {
  MATCH (w)-[r:RELATED_TO]->(via) WHERE r.rank <= $breadth AND r.kgt > 0 AND via.retired IS NULL
  RETURN via, r.score AS first
  UNION ALL
  MATCH (w)-[:ACCEPTED]-(via:Kgt {thesaurus: $thesaurus}) WHERE via.retired IS NULL
  RETURN via, 1.0 AS first
}
WITH barred, via, first WHERE NOT via IN barred
WITH barred, via, first, [(via)-[d:ACCEPTED|REJECTED]-(o:Kgt)
  WHERE type(d) = 'ACCEPTED' OR coalesce(d.relation, 'related') = 'related' | [o, type(d)]] AS decided
UNWIND [[via, 1.0]]
  + [(via)-[r:RELATED_TO]->(o) WHERE r.rank <= $breadth AND r.kgt > 0 AND o.retired IS NULL | [o, r.score]]
  + [d IN decided WHERE d[0].retired IS NULL | [d[0], 1.0]] AS step
WITH barred, decided, step[0] AS o, first * step[1] AS score
WHERE NOT o IN barred AND NOT [o, 'REJECTED'] IN decided
WITH o, max(score) AS score
RETURN o.text AS word, score ORDER BY score DESC, word LIMIT toInteger($limit)

// A word, its best neighbours and the edges among them, as a graph for Neo4j Browser.
// :param {thesaurus: "demo", word: "matrix", limit: 15}
MATCH (w:Word:Kgt {thesaurus: $thesaurus, text: $word})
USING INDEX SEEK w:Kgt(thesaurus, text) WHERE w.retired IS NULL
WITH w, [(w)-[no:REJECTED WHERE coalesce(no.relation, 'related') = 'related']-(o) | o] AS rejected,
  [(w)-[r:RELATED_TO]->(o) WHERE r.rank <= $limit AND r.kgt > 0 AND o.retired IS NULL | o]
  + [(w)-[:ACCEPTED]-(o:Kgt {thesaurus: $thesaurus}) WHERE o.retired IS NULL | o] AS near
WITH [o IN near WHERE NOT o IN rejected] + w AS words, w
UNWIND words AS a
WITH DISTINCT a, words, w
RETURN a AS word, [(a)-[r:RELATED_TO|ACCEPTED]->(b)
  WHERE b IN words AND (type(r) = 'ACCEPTED' OR (r.kgt > 0 AND (a = w OR r.rank <= 3)))
    AND NOT EXISTS { (a)-[no:REJECTED WHERE coalesce(no.relation, 'related') = 'related']-(b) } | r] AS edges

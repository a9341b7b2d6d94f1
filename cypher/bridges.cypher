// The strongest edges from a word's community to other communities, among the best of each list.
// :param {thesaurus: "demo", word: "matrix", breadth: 5, limit: 10}
MATCH (w:Word:Kgt {thesaurus: $thesaurus, text: $word})
USING INDEX SEEK w:Kgt(thesaurus, text) WHERE w.retired IS NULL
MATCH (w)-[:IN_COMMUNITY]->(c:Kgt) WHERE c.id = w.community
MATCH (c)<-[member:IN_COMMUNITY]-(a) WHERE member.kgt > 0
MATCH (a)-[r:RELATED_TO|ACCEPTED]-(b)
WHERE (type(r) = 'ACCEPTED' OR (startNode(r) = a AND r.rank <= $breadth AND r.kgt > 0))
  AND a.retired IS NULL AND b.retired IS NULL AND b.community <> w.community
WITH a, b, max(CASE type(r) WHEN 'ACCEPTED' THEN 1.0 ELSE r.score END) AS score
ORDER BY score DESC, a.text, b.text
WITH a, b, score WHERE NOT EXISTS { (a)-[no:REJECTED WHERE coalesce(no.relation, 'related') = 'related']-(b) }
WITH a, b, score LIMIT toInteger($limit)
RETURN a.text AS word, b.text AS other, score,
  head([(b)-[:IN_COMMUNITY]->(far) WHERE far.id = b.community | coalesce(far.name, far.label)]) AS community

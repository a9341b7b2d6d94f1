// The strongest chain between two words: the highest product of scores, among the chains with
// the fewest steps and, for neighbours, the chains of two steps. An accepted pair scores 1.
// :param {thesaurus: "demo", word: "sine", other: "eigenvalue"}
MATCH (a:Word:Kgt {thesaurus: $thesaurus, text: $word})
USING INDEX SEEK a:Kgt(thesaurus, text) WHERE a.retired IS NULL
MATCH (b:Word:Kgt {thesaurus: $thesaurus, text: $other})
USING INDEX SEEK b:Kgt(thesaurus, text) WHERE b.retired IS NULL AND b <> a
WITH a, b, COLLECT {
  MATCH (x)-[no:REJECTED WHERE coalesce(no.relation, 'related') = 'related']->(y) WHERE x.thesaurus = $thesaurus
  MATCH (x)-[r:RELATED_TO|ACCEPTED]-(y) RETURN r
} AS barred
CALL (a, b, barred) {
  MATCH chain = allShortestPaths((a)-[:RELATED_TO|ACCEPTED*..12]-(b))
  WHERE all(r IN relationships(chain) WHERE NOT r IN barred AND (r.kgt > 0 OR type(r) = 'ACCEPTED')
    AND startNode(r).retired IS NULL AND endNode(r).retired IS NULL)
  RETURN chain
  UNION ALL
  WITH a, b, barred WHERE EXISTS { (a)-[:RELATED_TO]-(b) }
  MATCH chain = (a)-[:RELATED_TO|ACCEPTED]-(via:Kgt)-[:RELATED_TO|ACCEPTED]-(b)
  WHERE via.retired IS NULL
    AND all(r IN relationships(chain) WHERE NOT r IN barred AND (r.kgt > 0 OR type(r) = 'ACCEPTED'))
  RETURN chain
}
WITH [n IN nodes(chain) | n.text] AS words,
  [r IN relationships(chain) | CASE type(r) WHEN 'ACCEPTED' THEN 1.0 ELSE r.score END] AS scores
RETURN words, scores, reduce(product = 1.0, score IN scores | product * score) AS strength
ORDER BY strength DESC, size(words), words LIMIT 1

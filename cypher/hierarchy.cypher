// A word's sure and decided broader terms up to the top, and its narrower ones, for Neo4j Browser.
// :param {thesaurus: "demo", word: "sparse matrix"}
MATCH (w:Word:Kgt {thesaurus: $thesaurus, text: $word})
USING INDEX SEEK w:Kgt(thesaurus, text) WHERE w.retired IS NULL
CALL (w) {
  MATCH chain = (w)-[:BROADER|ACCEPTED*..6]->(:Word) RETURN chain
  UNION ALL
  MATCH chain = (:Word)-[:BROADER|ACCEPTED]->(w) RETURN chain
}
WITH chain WHERE all(n IN nodes(chain) WHERE n.retired IS NULL)
  AND all(r IN relationships(chain) WHERE CASE type(r)
    WHEN 'ACCEPTED' THEN r.relation = 'broader'
    ELSE r.kgt > 0 AND r.sure AND NOT EXISTS {
      WITH startNode(r) AS a, endNode(r) AS b
      MATCH (a)-[d:ACCEPTED|REJECTED]-(b)
      WHERE CASE type(d) WHEN 'ACCEPTED' THEN d.relation <> 'related'
        ELSE d.relation = 'related' OR (d.relation = 'broader' AND startNode(d) = a) END
    }
  END)
RETURN chain

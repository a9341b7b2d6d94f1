// The documents about a word, found through the thesaurus. It needs --link-documents.
// The word weighs 1, a sure or accepted equivalent 0.9, a narrower term 0.7, an accepted related
// word 0.5, and each of its $breadth best related words 0.4 times its score. A document has the
// score of its best match, and a fifth of the others'.
// :param {thesaurus: "demo", word: "matrix", breadth: 5, limit: 10}
MATCH (w:Word:Kgt {thesaurus: $thesaurus, text: $word})
USING INDEX SEEK w:Kgt(thesaurus, text) WHERE w.retired IS NULL
WITH w, ['synonym', 'abbreviation', 'variant'] AS same
CALL (w, same) {
  MATCH (w) ((a)-[r:SAME_AS|ACCEPTED]-(b:Kgt) WHERE b.retired IS NULL AND CASE type(r)
    WHEN 'ACCEPTED' THEN r.synonym = true
    ELSE r.kgt > 0 AND r.sure AND NOT EXISTS {
      (a)-[d:ACCEPTED|REJECTED]-(b) WHERE CASE type(d) WHEN 'ACCEPTED' THEN d.relation <> 'related'
        ELSE coalesce(d.relation, 'related') IN same + 'related' END
    } END){0,2} (equal)
  WHERE NOT EXISTS { (w)-[no:REJECTED]-(equal) WHERE no.relation IN same }
  WITH DISTINCT w, equal
  MATCH (equal) ((up)<-[r:BROADER|ACCEPTED]-(down:Kgt) WHERE down.retired IS NULL AND CASE type(r)
    WHEN 'ACCEPTED' THEN r.relation = 'broader'
    ELSE r.kgt > 0 AND r.sure AND NOT EXISTS {
      (down)-[d:ACCEPTED|REJECTED]-(up) WHERE CASE type(d) WHEN 'ACCEPTED' THEN d.relation <> 'related'
        ELSE d.relation = 'related' OR (d.relation = 'broader' AND startNode(d) = down) END
    } END){0,3} (term)
  WHERE term = equal OR NOT EXISTS { (term)-[:REJECTED {relation: 'broader'}]->(w) }
  RETURN term, CASE term WHEN w THEN 1.0 WHEN equal THEN 0.9 ELSE 0.7 END AS weight
  UNION ALL
  MATCH (w)-[r:ACCEPTED]-(term:Kgt) WHERE coalesce(r.relation, 'related') = 'related'
  RETURN term, 0.5 AS weight
  UNION ALL
  MATCH (w)-[r:RELATED_TO]->(term) WHERE r.rank <= $breadth AND r.kgt > 0
    AND NOT EXISTS { (w)-[:ACCEPTED {relation: 'opposite'}]-(term) }
    AND (NOT EXISTS { (w)-[o:OPPOSITE_OF]-(term) WHERE o.kgt > 0 AND o.sure }
      OR EXISTS { (w)-[:REJECTED {relation: 'opposite'}]-(term) })
  RETURN term, 0.4 * r.score AS weight
}
WITH w, term, max(weight) AS weight WHERE term.retired IS NULL AND NOT EXISTS {
  (w)-[no:REJECTED]-(term) WHERE coalesce(no.relation, 'related') = 'related'
}
// Until the next sync, a word that was merged away still has its own MENTIONS.
WITH collect([term, weight]) AS terms, COLLECT {
  MATCH (m:Kgt {thesaurus: $thesaurus}) WHERE m.kgt_edit IS NOT NULL AND m.kgt_into IS NOT NULL
  RETURN m
} AS merged
UNWIND terms AS pair
WITH pair[0] AS term, pair[1] AS weight, merged
UNWIND [m IN merged WHERE term.kgt = $thesaurus + '/word/' + m.kgt_into] + term AS mentioned
MATCH (mentioned)<-[r:MENTIONS]-(d) WHERE r.kgt > 0
WITH d, term.text AS text, max(weight * r.weight) AS part ORDER BY part DESC, text
WITH d, collect(text) AS terms, round(0.8 * max(part) + 0.2 * sum(part), 3) AS score
ORDER BY score DESC, elementId(d) LIMIT toInteger($limit)
RETURN d.id AS id, coalesce(d.title, d.name) AS title, score, terms, elementId(d) AS element

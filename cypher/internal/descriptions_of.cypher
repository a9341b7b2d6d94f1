// The same as descriptions.cypher, for some words. With $near, also those just above and below.
UNWIND $words AS word
MATCH (word_:Kgt {thesaurus: $thesaurus, text: word})
USING INDEX SEEK word_:Kgt(thesaurus, text)
MATCH (word_)-[link:MEANS]->(own) WHERE link.kgt_place IS NOT NULL AND word_.retired IS NULL
UNWIND [own] + CASE WHEN $near THEN [(own)-[:BROADER]-(other) | other] ELSE [] END AS c
WITH DISTINCT c WHERE c.kgt_description IS NOT NULL AND c.retired IS NULL
RETURN collect([c.kgt_description, [(w)-[m:MEANS]->(c) WHERE m.kgt_place IS NOT NULL |
  [m.kgt_place, CASE WHEN w.retired IS NULL THEN w.text END,
    coalesce(w.kgt_edit CONTAINS '"removed": {', false)]]]) AS rows

// The concepts of a word that a vocabulary, a taxonomy or an editor has described.
// :param {thesaurus: "demo", word: "matrix"}
MATCH (w:Word:Kgt {thesaurus: $thesaurus, text: $word})
USING INDEX SEEK w:Kgt(thesaurus, text) WHERE w.retired IS NULL
OPTIONAL MATCH (w)-[m:MEANS]->(c:Concept) WHERE m.kgt > 0 OR m.kgt_place IS NOT NULL
WITH DISTINCT w, c
RETURN c.source AS source, coalesce(c.labels, [w.text]) AS labels,
  coalesce(c.definition, w.definition) AS definition, c.notes AS notes, c.matches AS matches,
  coalesce(c.deprecated, false) AS deprecated,
  [(c)-[b:BROADER]->(parent) WHERE b.kgt > 0 | parent.label] AS broader
ORDER BY source

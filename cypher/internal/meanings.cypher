// The concepts of some words, as [word, element ids]: the taxonomy's or, if $imported, a vocabulary's.
UNWIND $words AS word
MATCH (w:Kgt {thesaurus: $thesaurus, text: word})
USING INDEX SEEK w:Kgt(thesaurus, text) WHERE w.retired IS NULL
RETURN collect([word, [(w)-[r:MEANS]->(c)
  WHERE CASE WHEN $imported THEN r.kgt_place IS NOT NULL AND c.source CONTAINS ':' ELSE r.kgt > 0 END
  | elementId(c)]]) AS rows

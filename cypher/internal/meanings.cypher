// The concepts of some words, as [word, element ids].
UNWIND $words AS word
MATCH (w:Kgt {thesaurus: $thesaurus, text: word})
USING INDEX SEEK w:Kgt(thesaurus, text) WHERE w.retired IS NULL
RETURN collect([word, [(w)-[r:MEANS]->(c) WHERE r.kgt > 0 | elementId(c)]]) AS rows

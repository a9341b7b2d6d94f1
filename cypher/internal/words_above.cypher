// The words that mean a concept of the loaded taxonomy above those of some words.
UNWIND $words AS word
MATCH (w:Kgt {thesaurus: $thesaurus, text: word})
USING INDEX SEEK w:Kgt(thesaurus, text)
MATCH (w)-[m:MEANS WHERE m.kgt > 0]->(:Concept)-[:BROADER]->+(:Concept)<-[:MEANS]-(above:Word)
WHERE above.retired IS NULL
RETURN collect(DISTINCT above.text) AS words

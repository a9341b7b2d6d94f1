// The same as relations.cypher, for some words.
UNWIND $words AS word
MATCH (w:Kgt {thesaurus: $thesaurus, text: word}) WHERE w.retired IS NULL
MATCH (w)-[r:SAME_AS|BROADER|OPPOSITE_OF|ACCEPTED|REJECTED]-(o:Kgt {thesaurus: $thesaurus})
WHERE o.retired IS NULL AND o:Word
RETURN collect([startNode(r).text, endNode(r).text, type(r),
  r {.kgt, .kind, .confidence, .sure, .reason, .relation, .synonym, .by}]) AS links

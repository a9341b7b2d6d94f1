// Every suggested relation and decision between live words, as [start, end, type, properties].
MATCH (a:Kgt) WHERE a.kgt STARTS WITH $thesaurus + '/word/' AND a.retired IS NULL
MATCH (a)-[r:SAME_AS|BROADER|OPPOSITE_OF|ACCEPTED|REJECTED]->(b:Kgt {thesaurus: $thesaurus})
WHERE b.retired IS NULL AND b:Word
RETURN collect([a.text, b.text, type(r),
  r {.kgt, .kind, .confidence, .sure, .reason, .relation, .synonym, .by}]) AS links

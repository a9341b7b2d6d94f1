// Word.definition is that of the word's only concept, or of one that it leads; or else the text's.
UNWIND $prefixes AS prefix
MATCH (w:Kgt) WHERE w.kgt STARTS WITH prefix
WITH w, [(w)-[m:MEANS]->(c) WHERE m.kgt_place IS NOT NULL | [m.kgt_place, c.definition]] AS concepts
WITH w, coalesce(
  head([one IN concepts WHERE one[1] IS NOT NULL AND (size(concepts) = 1 OR one[0] = 0) | one[1]]),
  w.kgt_definition[0], '') AS shown
WHERE shown <> coalesce(w.definition, '')
SET w.definition = CASE WHEN shown <> '' THEN shown END

// For each word, [word, score] for every edge at either end, with curation applied.
UNWIND $words AS word
MATCH (w:Word:Kgt {thesaurus: $thesaurus, text: word})
USING INDEX SEEK w:Kgt(thesaurus, text) WHERE w.retired IS NULL
WITH word, w,
  [(w)-[no:REJECTED]-(o) WHERE coalesce(no.relation, 'related') = 'related' | o] AS barred
RETURN word, [(w)-[r:RELATED_TO|ACCEPTED]-(o:Kgt)
  WHERE o.retired IS NULL AND NOT o IN barred AND (r.kgt > 0 OR type(r) = 'ACCEPTED')
  | [o.text, CASE type(r) WHEN 'ACCEPTED' THEN 1.0 ELSE r.score END]] AS edges

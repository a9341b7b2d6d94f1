// Every live description, as [its JSON, its words]. A word is [place, text if live, whether removed].
MATCH (c:Kgt) WHERE c.kgt STARTS WITH $prefix AND c.retired IS NULL
RETURN collect([c.kgt_description, [(w)-[m:MEANS]->(c) WHERE m.kgt_place IS NOT NULL |
  [m.kgt_place, CASE WHEN w.retired IS NULL THEN w.text END,
    coalesce(w.kgt_edit CONTAINS '"removed": {', false)]]]) AS rows

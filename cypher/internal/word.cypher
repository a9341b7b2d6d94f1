// One live word. Format 1 is not $tagged. While a key changes, the node in a community is current.
MATCH (w:Kgt {thesaurus: $thesaurus, text: $word})
USING INDEX SEEK w:Kgt(thesaurus, text) WHERE w.retired IS NULL
WITH w, CASE WHEN $tagged THEN w END AS t ORDER BY w.community LIMIT 1
RETURN w.text AS word, w.forms AS forms, w.count AS count, t.documents AS documents, t.pos AS pos,
  t.termhood AS termhood, w.community AS community

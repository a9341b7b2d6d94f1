// The text's definitions of live words, as [word, kgt_definition], the best terms first.
MATCH (w:Kgt) WHERE w.kgt STARTS WITH $prefix AND w.kgt_definition IS NOT NULL AND w.retired IS NULL
WITH w ORDER BY w.termhood DESC, w.text
RETURN collect([w.text, w.kgt_definition]) AS rows

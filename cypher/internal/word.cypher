// One live word. While its key changes, the node that is in a community is the current one.
MATCH (w:Kgt {thesaurus: $thesaurus, text: $word})
USING INDEX SEEK w:Kgt(thesaurus, text) WHERE w.retired IS NULL
RETURN properties(w) AS word ORDER BY w.community LIMIT 1

// Words that begin with some letters, in the same case, the most frequent first.
// :param {thesaurus: "demo", prefix: "eigen", limit: 10}
MATCH (w:Word:Kgt {thesaurus: $thesaurus})
USING INDEX SEEK w:Kgt(thesaurus, text) WHERE w.text STARTS WITH $prefix AND w.retired IS NULL
RETURN w.text AS word, w.count AS count ORDER BY count DESC, word LIMIT toInteger($limit)

// The field's best terms, by termhood.
// :param {thesaurus: "demo", limit: 20}
MATCH (w:Word:Kgt {thesaurus: $thesaurus})
USING INDEX SEEK w:Kgt(thesaurus, text) WHERE w.text >= '' AND w.retired IS NULL
RETURN w.text AS word, w.termhood AS termhood, w.count AS count, w.documents AS documents,
  w.pos AS pos
ORDER BY coalesce(termhood, 0) DESC, count DESC, word LIMIT toInteger($limit)

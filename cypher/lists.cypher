// The whole lists and decisions of many words at once, a row for each word. For programs.
// Edges are [rank, word, score, chi2, count, similarity, sense, stamp], before curation.
// :param {thesaurus: "demo", words: ["matrix"]}
UNWIND $words AS word
MATCH (w:Word:Kgt {thesaurus: $thesaurus, text: word})
USING INDEX SEEK w:Kgt(thesaurus, text) WHERE w.retired IS NULL
RETURN word, w.community AS community,
  [(w)-[r:RELATED_TO]->(o) WHERE r.kgt > 0
    | [r.rank, o.text, r.score, r.chi2, r.count, r.similarity, r.sense, r.kgt]] AS edges,
  [(w)-[d:ACCEPTED|REJECTED]-(o:Kgt {thesaurus: $thesaurus}) WHERE o.retired IS NULL
    AND (type(d) = 'ACCEPTED' OR coalesce(d.relation, 'related') = 'related')
    | [o.text, type(d), d.synonym]] AS decisions

// For each word: its edges as [rank, stamp, word, each field], those of their words that are
// retired, and the decisions on it.
UNWIND $words AS word
MATCH (w:Word:Kgt {thesaurus: $thesaurus, text: word})
USING INDEX SEEK w:Kgt(thesaurus, text) WHERE w.retired IS NULL
RETURN word, w.community AS community,
  [(w)-[r:RELATED_TO]->(o) WHERE r.kgt > 0 | [r.rank, r.kgt, o.text, <<r.FIELD>>]] AS edges,
  [(w)-[r:RELATED_TO]->(o) WHERE o.retired | o.text] AS hidden,
  [(w)-[d:ACCEPTED|REJECTED]-(o:Kgt {thesaurus: $thesaurus}) WHERE o.retired IS NULL
    | [startNode(d).text, endNode(d).text, type(d), d {.relation, .synonym}]] AS decisions

// Every live word, as [text, forms].
MATCH (w:Kgt) WHERE w.kgt STARTS WITH $thesaurus + '/word/' AND w.retired IS NULL
RETURN collect([w.text, w.forms]) AS words

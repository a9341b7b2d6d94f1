// How often each of some words occurs, as [text, count].
UNWIND $words AS word
MATCH (w:Word:Kgt {thesaurus: $thesaurus, text: word})
USING INDEX SEEK w:Kgt(thesaurus, text) WHERE w.retired IS NULL
RETURN collect([word, w.count]) AS counts

// Live words by their texts.
UNWIND $words AS word
MATCH (w:Kgt {thesaurus: $thesaurus, text: word})
USING INDEX SEEK w:Kgt(thesaurus, text) WHERE w.retired IS NULL
RETURN word, w.kgt AS identity

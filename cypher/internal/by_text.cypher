// Live words by their texts.
UNWIND $words AS word
MATCH (w:Kgt {thesaurus: $thesaurus, text: word}) WHERE w.retired IS NULL
RETURN word, w.kgt AS identity

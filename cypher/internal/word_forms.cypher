// The forms of some live words, with what is needed to tell their endings from their spellings.
UNWIND $words AS word
MATCH (w:Kgt {thesaurus: $thesaurus, text: word})
USING INDEX SEEK w:Kgt(thesaurus, text) WHERE w.retired IS NULL
RETURN word, w.forms AS forms, w.language AS language, w.pos AS pos

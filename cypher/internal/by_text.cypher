// Live words by their texts.
UNWIND $words AS word
MATCH (w:Kgt {thesaurus: $thesaurus, text: word}) WHERE w.retired IS NULL
RETURN word, elementId(w) AS id, w.kgt AS identity, w.community AS community, w.count AS count,
  w.language AS language, w.forms AS forms

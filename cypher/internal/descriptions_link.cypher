// Make the links of some descriptions follow their properties. A merged word's link goes to its heir.
// These MEANS have no `kgt` number, so a sync leaves them alone. Returns the old and the new words.
UNWIND $identities AS identity
MATCH (c:Kgt {kgt: identity})
CALL (c) {
  MATCH (c)<-[old:MEANS]-(w) WHERE old.kgt_place IS NOT NULL
  DELETE old
  RETURN collect(w.kgt) AS before
}
CALL (c) {
  MATCH (c)-[old:BROADER]->() WHERE old.kgt IS NOT NULL
  DELETE old
}
CALL (c) {
  UNWIND CASE WHEN c.retired IS NULL THEN range(0, size(c.kgt_words) - 1) END AS place
  MATCH (w:Kgt {kgt: $thesaurus + '/word/' + c.kgt_words[place]})
  OPTIONAL MATCH (heir:Kgt {kgt: $thesaurus + '/word/' + w.kgt_into})
  WITH place, coalesce(heir, w) AS w
  CREATE (w)-[:MEANS {kgt_place: place}]->(c)
  RETURN collect(w.kgt) AS after
}
CALL (c) {
  UNWIND CASE WHEN c.retired IS NULL THEN c.kgt_broader END AS key
  MATCH (parent:Kgt {kgt: $thesaurus + '/description/' + key})
  CREATE (c)-[:BROADER {kgt: 1}]->(parent)
}
UNWIND before + after AS word
RETURN collect(DISTINCT word) AS words

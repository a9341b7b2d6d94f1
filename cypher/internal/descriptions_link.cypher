// Make the links of some descriptions follow their properties. A merged word's link goes to its heir.
// These MEANS have no `kgt` number, so a sync leaves them alone.
UNWIND $identities AS identity
MATCH (c:Kgt {kgt: identity})
CALL (c) {
  MATCH (c)<-[old:MEANS]-() WHERE old.kgt_place IS NOT NULL
  DELETE old
}
CALL (c) {
  MATCH (c)-[old:BROADER]->() WHERE old.kgt IS NOT NULL
  DELETE old
}
WITH c WHERE c.retired IS NULL
CALL (c) {
  UNWIND range(0, size(c.kgt_words) - 1) AS place
  MATCH (w:Kgt {kgt: $thesaurus + '/word/' + c.kgt_words[place]})
  OPTIONAL MATCH (heir:Kgt {kgt: $thesaurus + '/word/' + w.kgt_into})
  WITH place, coalesce(heir, w) AS w
  CREATE (w)-[:MEANS {kgt_place: place}]->(c)
}
CALL (c) {
  UNWIND c.kgt_broader AS key
  MATCH (parent:Kgt {kgt: $thesaurus + '/description/' + key})
  CREATE (c)-[:BROADER {kgt: 1}]->(parent)
}

// A word's smallest community: its words, the most frequent first, and the communities above it.
// :param {thesaurus: "demo", word: "matrix"}
MATCH (w:Word:Kgt {thesaurus: $thesaurus, text: $word})
USING INDEX SEEK w:Kgt(thesaurus, text) WHERE w.retired IS NULL
MATCH (w)-[:IN_COMMUNITY]->(c:Kgt) WHERE c.id = w.community
RETURN c.id AS id, c.label AS label, c.name AS name, c.level AS level, c.size AS size,
  COLLECT {
    MATCH (c)<-[r:IN_COMMUNITY]-(o) WHERE r.kgt > 0 AND o.retired IS NULL
    RETURN o.text ORDER BY o.count DESC, o.text
  } AS words,
  COLLECT {
    MATCH (c)-[steps:PART_OF*]->(up) WHERE all(r IN steps WHERE r.kgt > 0)
    RETURN coalesce(up.name, up.label) ORDER BY up.level
  } AS within

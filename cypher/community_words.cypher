// All the words in a community and in the communities inside it, the most frequent first.
// :param {thesaurus: "demo", id: "an id from communities.cypher"}
MATCH (c:Community:Kgt {thesaurus: $thesaurus, id: $id})
USING INDEX SEEK c:Kgt(thesaurus, id) WHERE c.retired IS NULL
RETURN c.id AS id, c.label AS label, c.name AS name, c.level AS level, c.size AS size,
  COLLECT {
    MATCH (c)<-[steps:PART_OF*0..]-()<-[r:IN_COMMUNITY]-(o)
    WHERE r.kgt > 0 AND o.retired IS NULL AND all(step IN steps WHERE step.kgt > 0)
    RETURN o.text ORDER BY o.count DESC, o.text
  } AS words,
  COLLECT {
    MATCH (c)-[steps:PART_OF*]->(up) WHERE all(r IN steps WHERE r.kgt > 0)
    RETURN coalesce(up.name, up.label) ORDER BY up.level
  } AS within

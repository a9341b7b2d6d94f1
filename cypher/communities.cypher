// The tree of communities down to a level, the largest first. Only the smallest ones list words.
// :param {thesaurus: "demo", depth: 2}
MATCH (c:Community:Kgt {thesaurus: $thesaurus})
USING INDEX SEEK c:Kgt(thesaurus, level) WHERE c.level <= $depth AND c.retired IS NULL
RETURN c.id AS id, c.label AS label, c.name AS name, c.level AS level, c.size AS size,
  head([(c)-[r:PART_OF]->(up) WHERE r.kgt > 0 | up.id]) AS parent,
  COLLECT {
    MATCH (c)<-[r:IN_COMMUNITY]-(o) WHERE r.kgt > 0 AND o.retired IS NULL
    RETURN o.text ORDER BY o.count DESC, o.text
  } AS words
ORDER BY level, size DESC, label

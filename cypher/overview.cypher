// The largest communities, for Neo4j Browser. A double-click on one shows what is inside it.
// :param {thesaurus: "demo", limit: 12}
MATCH (c:Community:Kgt {thesaurus: $thesaurus})
USING INDEX SEEK c:Kgt(thesaurus, level) WHERE c.level = 1 AND c.retired IS NULL
RETURN c AS community ORDER BY c.size DESC, c.id LIMIT toInteger($limit)

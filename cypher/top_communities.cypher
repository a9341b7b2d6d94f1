// The largest communities and those just inside them, as a graph for Neo4j Browser.
// :param {thesaurus: "demo", limit: 15}
MATCH (c:Community:Kgt {thesaurus: $thesaurus})
USING INDEX SEEK c:Kgt(thesaurus, level) WHERE c.level = 1 AND c.retired IS NULL
WITH c ORDER BY c.size DESC, c.id LIMIT $limit
RETURN c AS community, [p = (c)<-[r:PART_OF|IN_COMMUNITY]-(o)
  WHERE r.kgt > 0 AND o.retired IS NULL | p] AS parts

// The largest communities and the three largest parts of each, as a graph for Neo4j Browser.
// :param {thesaurus: "demo", limit: 6}
MATCH (c:Community:Kgt {thesaurus: $thesaurus})
USING INDEX SEEK c:Kgt(thesaurus, level) WHERE c.level = 1 AND c.retired IS NULL
WITH c ORDER BY c.size DESC, c.id LIMIT toInteger($limit)
RETURN c AS community, COLLECT {
  MATCH p = (c)<-[r:PART_OF|IN_COMMUNITY]-(o) WHERE r.kgt > 0 AND o.retired IS NULL
  RETURN p ORDER BY coalesce(o.size, 1) DESC, o.count DESC, o.kgt LIMIT 3
} AS parts

// The ids of kgt's MENTIONS from some nodes to one thesaurus's words.
UNWIND $elements AS element
MATCH (d)-[r:MENTIONS]->(w) WHERE elementId(d) = element AND r.kgt > 0 AND w.kgt STARTS WITH $prefix
RETURN collect(elementId(r)) AS links

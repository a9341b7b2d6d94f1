// The keys of the words that descriptions have.
MATCH (c:Kgt) WHERE c.kgt STARTS WITH $prefix AND c.retired IS NULL
MATCH (w)-[link:MEANS]->(c) WHERE link.kgt_place IS NOT NULL
RETURN collect(DISTINCT substring(w.kgt, size(w.thesaurus) + size('/word/'))) AS keys

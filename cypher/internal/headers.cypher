// Every thesaurus, as header.cypher gives one.
MATCH (t:Thesaurus:Kgt) WHERE t.retired IS NULL
OPTIONAL MATCH (lease:Kgt {kgt: t.name + '/lease/'})
RETURN properties(t) AS thesaurus, properties(lease) AS lease, timestamp() AS now
ORDER BY t.name

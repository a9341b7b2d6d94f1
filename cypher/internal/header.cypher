// One thesaurus, with its lease and the server's clock.
MATCH (t:Kgt {kgt: $kgt}) WHERE t.retired IS NULL
OPTIONAL MATCH (lease:Kgt {kgt: t.name + '/lease/'})
RETURN properties(t) AS thesaurus, properties(lease) AS lease, timestamp() AS now

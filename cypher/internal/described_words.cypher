// The keys of the words that descriptions have.
MATCH (c:Kgt) WHERE c.kgt STARTS WITH $prefix AND c.retired IS NULL
UNWIND c.kgt_words AS key
RETURN collect(DISTINCT key) AS keys

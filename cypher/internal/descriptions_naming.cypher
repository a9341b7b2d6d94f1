// The identities of the descriptions that have any of these words' keys.
MATCH (c:Kgt) WHERE c.kgt STARTS WITH $prefix AND any(key IN c.kgt_words WHERE key IN $keys)
RETURN collect(c.kgt) AS identities

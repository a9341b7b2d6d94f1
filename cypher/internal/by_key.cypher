// Live words by their identities.
UNWIND $identities AS identity
MATCH (w:Kgt {kgt: identity}) WHERE w.retired IS NULL
RETURN identity, w.text AS text

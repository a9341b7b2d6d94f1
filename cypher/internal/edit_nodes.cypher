// Some of kgt's nodes, by identity.
UNWIND $identities AS identity
MATCH (n:Kgt {kgt: identity})
RETURN identity, properties(n) AS properties

// Some of kgt's nodes, by identity.
UNWIND $identities AS identity
MATCH (n:Kgt {kgt: identity})
RETURN identity, elementId(n) AS id, properties(n) AS properties

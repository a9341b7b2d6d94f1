// The records of some kept documents, as [identity of the node, line of JSON].
UNWIND $identities AS identity
MATCH (n:Kgt {kgt: identity})
RETURN collect([identity, n.record]) AS records

// Delete kept documents, or ledgers that no header names any more.
UNWIND $identities AS identity
MATCH (n:Kgt {kgt: identity})
DETACH DELETE n

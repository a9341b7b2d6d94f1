// For each of some communities, [element id, the number of words that are linked to it].
UNWIND $ids AS id
MATCH (c) WHERE elementId(c) = id
RETURN collect([id, COUNT { (c)<-[:IN_COMMUNITY]-() }]) AS sizes

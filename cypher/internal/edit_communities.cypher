// The communities that hold some words, each with the label that the sync gave it and its live
// words as [text, earlier texts], the most frequent first.
UNWIND $identities AS identity
MATCH (:Kgt {kgt: identity})-[r:IN_COMMUNITY]->()-[steps:PART_OF*0..]->(c)
WHERE r.kgt > 0 AND all(step IN steps WHERE step.kgt > 0)
WITH DISTINCT c
RETURN c.kgt AS identity, coalesce(c.kgt_label, c.label) AS label, COLLECT {
  MATCH (c)<-[steps:PART_OF*0..]-()<-[r:IN_COMMUNITY]-(o)
  WHERE r.kgt > 0 AND o.retired IS NULL AND all(step IN steps WHERE step.kgt > 0)
  RETURN [o.text, coalesce(o.kgt_was, [])] ORDER BY o.count DESC, o.text
} AS words

// kgt's MENTIONS of some words, as columns. A word is left out if their stamps sum to its $total.
UNWIND range(0, size($word) - 1) AS i
MATCH (w) WHERE elementId(w) = $word[i]
CALL (w) {
  MATCH (w)<-[r:MENTIONS]-() WHERE r.kgt IS NOT NULL
  RETURN collect(r) AS links, sum(r.kgt) AS total
}
WITH i, links WHERE total <> $total[i]
RETURN i, [r IN links | elementId(startNode(r))] AS documents, [r IN links | elementId(r)] AS ids,
  [r IN links | r.kgt] AS stamps

// New MENTIONS. Document i has those from $start[i] to $start[i + 1] in the other columns.
// Its node must look as it did when it was read, since an element id can be given to another.
UNWIND range(0, size($element) - 1) AS i
MATCH (d) WHERE elementId(d) = $element[i]
WITH i, d, coalesce(toStringOrNull(d[$key[i]]), '') AS value
WHERE NOT d:Kgt AND all(label IN $labels[i] WHERE label IN labels(d))
  AND size(value) = $size[i] AND value STARTS WITH $head[i] AND value ENDS WITH $tail[i]
UNWIND range($start[i], $start[i + 1] - 1) AS j
MATCH (w) WHERE elementId(w) = $word[j] AND w.kgt STARTS WITH $own
CREATE (d)-[:MENTIONS {kgt: $stamp[j], count: $count[j], weight: $weight[j]}]->(w)
RETURN count(*) AS created

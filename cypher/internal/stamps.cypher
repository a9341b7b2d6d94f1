// For each word that has a list: [element id, length, lowest stamp, highest stamp].
UNWIND $ids AS id
MATCH (w) WHERE elementId(w) = id
MATCH (w)-[r:RELATED_TO]->() WHERE r.kgt > 0
WITH id, count(*) AS size, min(r.kgt) AS low, max(r.kgt) AS high
RETURN collect([id, size, low, high]) AS stamps

// Delete retired nodes that have no relationship or edit, and no label or property but kgt's own.
UNWIND $ids AS id
MATCH (n) WHERE elementId(n) = id AND n.kgt STARTS WITH $own
  AND n.retired AND n.kgt_edit IS NULL AND NOT EXISTS { (n)--() }
  AND all(label IN labels(n) WHERE label IN $labels) AND all(key IN keys(n) WHERE key IN $keys)
DELETE n
RETURN count(*) AS deleted

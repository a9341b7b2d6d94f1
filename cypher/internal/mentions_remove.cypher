// Delete MENTIONS, or retire those on which the user has put a property.
UNWIND $ids AS id
MATCH ()-[r]->(w) WHERE elementId(r) = id
WITH r, w WHERE type(r) = 'MENTIONS' AND r.kgt IS NOT NULL AND w.kgt STARTS WITH $own
WITH r, all(key IN keys(r) WHERE key IN ['kgt', 'retired', 'count', 'weight']) AS plain
FOREACH (_ IN CASE WHEN plain THEN [1] ELSE [] END | DELETE r)
FOREACH (_ IN CASE WHEN plain THEN [] ELSE [1] END | SET r.kgt = 0, r.retired = true)

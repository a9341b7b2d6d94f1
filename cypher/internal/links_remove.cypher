// Delete relationships, or retire those that have a property that is not one of kgt's $keys.
UNWIND $ids AS id
MATCH (a)-[r]->() WHERE elementId(r) = id AND r.kgt IS NOT NULL AND a.kgt STARTS WITH $own
WITH r, all(key IN keys(r) WHERE key IN $keys) AS plain
FOREACH (_ IN CASE WHEN plain THEN [1] ELSE [] END | DELETE r)
FOREACH (_ IN CASE WHEN plain THEN [] ELSE [1] END | SET r.kgt = 0, r.retired = true)

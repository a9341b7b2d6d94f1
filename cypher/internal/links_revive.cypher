// Bring retired relationships back.
UNWIND $ids AS id
MATCH (a)-[r]->() WHERE elementId(r) = id AND r.kgt IS NOT NULL AND a.kgt STARTS WITH $own
SET r.kgt = 1, r.retired = null

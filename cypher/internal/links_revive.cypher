// Bring retired relationships back.
UNWIND $ids AS id
MATCH ()-[r]->() WHERE elementId(r) = id
SET r.kgt = 1, r.retired = null

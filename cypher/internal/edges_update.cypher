// Give edges new values in place, from rows of [id, values].
UNWIND $rows AS row
MATCH ()-[r]->() WHERE elementId(r) = row[0]
WITH r, row[1] AS v
SET r.kgt = v[0], r.rank = v[1], r.score = v[2], r.chi2 = v[3], r.count = v[4],
  r.similarity = v[5], r.sense = v[6], r.retired = null

// Give edges new values in place. Each parameter is a column.
UNWIND range(0, size($edge) - 1) AS i
MATCH ()-[r]->() WHERE elementId(r) = $edge[i]
SET r.kgt = $stamp[i], r.rank = $rank[i], r.score = $score[i], r.chi2 = $chi2[i],
  r.count = $count[i], r.similarity = $similarity[i], r.sense = $sense[i]

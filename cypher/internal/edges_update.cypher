// Give edges new values in place. Each parameter is a column.
UNWIND range(0, size($edge) - 1) AS i
MATCH ()-[r]->() WHERE elementId(r) = $edge[i]
SET r += {
  kgt: $stamp[i], rank: $rank[i], score: $score[i], chi2: $chi2[i], count: $count[i],
  similarity: $similarity[i], sense: $sense[i], retired: null
}

// kgt's relationships of a type from some nodes, as [start, end, id, mark].
UNWIND $ids AS id
MATCH (a) WHERE elementId(a) = id
CALL (a) {
  MATCH (a)-[r:$($type)]->(b) WHERE r.kgt IS NOT NULL
  RETURN r, b
}
RETURN collect([id, elementId(b), elementId(r), r.kgt]) AS links

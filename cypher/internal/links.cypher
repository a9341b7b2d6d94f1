// kgt's relationships of one type from some nodes, as columns. A type that is given as a parameter
// would make the server read those of every type, so the caller writes it in place of TYPE.
UNWIND $ids AS id
MATCH (a) WHERE elementId(a) = id
CALL (a) {
  MATCH (a)-[r:TYPE]->(b) WHERE r.kgt IS NOT NULL
  RETURN r, b
}
RETURN collect(id) AS starts, collect(elementId(b)) AS ends,
  collect(elementId(r)) AS links, collect(coalesce(r.kgt, 0)) AS marks

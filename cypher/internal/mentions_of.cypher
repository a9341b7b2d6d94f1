// The ids of kgt's MENTIONS of some words, retired ones included.
UNWIND $ids AS id
MATCH (w) WHERE elementId(w) = id
CALL (w) {
  MATCH (w)<-[r:MENTIONS]-() WHERE r.kgt IS NOT NULL
  RETURN collect(elementId(r)) AS links
}
WITH links WHERE links <> []
RETURN links

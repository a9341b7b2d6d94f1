// Whether an imported vocabulary has any broader link.
RETURN EXISTS {
  MATCH (c:Kgt) WHERE c.kgt STARTS WITH $prefix AND c.kgt_broader IS NOT NULL AND c.retired IS NULL
} AS found

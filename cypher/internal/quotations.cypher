// The suggested relations whose reasons quote the text, as [element id, reason].
MATCH (w:Kgt) WHERE w.kgt STARTS WITH $prefix
MATCH (w)-[r:SAME_AS|BROADER|OPPOSITE_OF]->() WHERE r.kgt > 0 AND r.reason CONTAINS '“'
RETURN collect([elementId(r), r.reason]) AS links

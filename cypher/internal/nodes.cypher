// A page of kgt's nodes, as [element id, properties].
MATCH (n:Kgt) WHERE $start <= n.kgt < $end
WITH n ORDER BY n.kgt LIMIT $limit
RETURN collect([elementId(n), properties(n)]) AS nodes

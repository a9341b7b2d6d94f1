// A page of a thesaurus's kept documents, without their texts.
MATCH (n:Kgt) WHERE $start < n.kgt < $end
WITH n ORDER BY n.kgt LIMIT $limit
RETURN collect([n.kgt, n.identity, n.content, n.file, n.place, n.size, n.batches]) AS documents

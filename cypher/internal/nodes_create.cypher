// New nodes, from maps of properties. Gives their ids in order.
UNWIND $rows AS row
CREATE (n:Kgt:$($label))
SET n = row
RETURN collect(elementId(n)) AS ids

// Rows are [element id, properties]. A null removes a property; others are left as they are.
UNWIND $rows AS row
MATCH (n) WHERE elementId(n) = row[0] AND n.kgt STARTS WITH $own
SET n += row[1]

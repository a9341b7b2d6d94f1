// On a batch of nodes, move a property of the user's out of the way.
MATCH (n:Kgt) WHERE n.kgt STARTS WITH $thesaurus + '/' + $kind + '/' AND n[$name] IS NOT NULL
WITH n LIMIT $limit
SET n['user_' + $name] = n[$name]
REMOVE n[$name]
RETURN count(*) AS changed

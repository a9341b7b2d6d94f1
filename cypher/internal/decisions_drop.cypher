// Delete a batch of the decisions on pairs.
MATCH (a)-[d:ACCEPTED|REJECTED]->(b)
WHERE a.kgt STARTS WITH $thesaurus + '/word/' AND b.kgt STARTS WITH $thesaurus + '/word/'
WITH d LIMIT $limit
DELETE d
RETURN count(*) AS changed

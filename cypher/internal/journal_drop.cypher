// Delete a batch of the earlier decisions that the journal keeps.
MATCH (a)-[old:UNDONE]->() WHERE a.kgt STARTS WITH $thesaurus + '/word/' AND old.kgt_step IS NOT NULL
WITH old LIMIT $limit
DELETE old
RETURN count(*) AS changed

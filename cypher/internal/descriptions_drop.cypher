// Delete a batch of the links from words to descriptions.
MATCH (c:Kgt) WHERE c.kgt STARTS WITH $thesaurus + '/description/'
MATCH (c)<-[link:MEANS]-() WHERE link.kgt_place IS NOT NULL
WITH link LIMIT $limit
DELETE link
RETURN count(*) AS changed

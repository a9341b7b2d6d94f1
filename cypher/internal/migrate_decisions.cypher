// Format 1 to 2: give a batch of decisions their relation.
MATCH (a:Kgt {thesaurus: $thesaurus})-[d:ACCEPTED|REJECTED]->(:Kgt) WHERE d.relation IS NULL
WITH d LIMIT $limit
SET d.relation = CASE WHEN d.synonym THEN 'synonym' ELSE 'related' END
RETURN count(*) AS changed

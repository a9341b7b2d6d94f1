// After an undo: show each name as it is now, on whichever community a sync has moved it to.
MATCH (c:Kgt) WHERE c.kgt STARTS WITH $thesaurus + '/community/' AND c.kgt_named IS NOT NULL
MATCH (given:Kgt {kgt: $thesaurus + '/name/' + c.kgt_named})
SET c.name = CASE WHEN given.retired THEN null ELSE given.name END

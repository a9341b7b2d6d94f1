// Format 2 to 3: the reasons that quote the text, retired ones too, with their words' forms.
MATCH (a:Kgt) WHERE a.kgt STARTS WITH $thesaurus + '/word/'
MATCH (a)-[r:SAME_AS|BROADER|OPPOSITE_OF]->(b) WHERE r.kgt IS NOT NULL AND r.reason CONTAINS ': “'
RETURN elementId(r) AS id, r.reason AS reason, a.forms AS first, b.forms AS second

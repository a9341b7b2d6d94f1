// Forget the term decisions on a batch of words.
MATCH (w:Kgt {thesaurus: $thesaurus}) WHERE w.kgt_edit IS NOT NULL
WITH w LIMIT $limit
REMOVE w.kgt_edit, w.kgt_into
RETURN count(*) AS changed

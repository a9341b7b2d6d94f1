// Every accepted and rejected pair, with its author and time.
// :param {thesaurus: "demo"}
MATCH (a)-[d:ACCEPTED|REJECTED]->(b)
WHERE a.thesaurus = $thesaurus AND b.thesaurus = $thesaurus AND a:Kgt AND b:Kgt
WITH a, b, d,
  coalesce(d.relation, CASE WHEN d.synonym THEN 'synonym' ELSE 'related' END) AS relation
RETURN a.text AS word1, b.text AS word2,
  CASE
    WHEN type(d) = 'REJECTED' AND relation = 'related' THEN 'reject'
    WHEN type(d) = 'REJECTED' THEN 'not ' + relation
    WHEN relation = 'related' THEN 'accept' ELSE relation
  END AS decision,
  a.retired IS NULL AND b.retired IS NULL AS live, d.by AS by, d.at AS at
ORDER BY word1, word2, decision

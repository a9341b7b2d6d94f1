// Every accepted and rejected pair.
// :param {thesaurus: "demo"}
MATCH (a)-[d:ACCEPTED|REJECTED]->(b)
WHERE a.thesaurus = $thesaurus AND b.thesaurus = $thesaurus AND a:Kgt AND b:Kgt
RETURN a.text AS word1, b.text AS word2,
  CASE WHEN type(d) = 'REJECTED' THEN 'reject' WHEN d.synonym THEN 'synonym' ELSE 'accept' END
    AS decision,
  a.retired IS NULL AND b.retired IS NULL AS live
ORDER BY word1, word2, decision

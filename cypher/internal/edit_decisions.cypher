// The decisions on some words, each once.
UNWIND $identities AS identity
MATCH (:Kgt {kgt: identity})-[d:ACCEPTED|REJECTED]-(o:Kgt {thesaurus: $thesaurus})
WITH DISTINCT d
RETURN elementId(d) AS id, startNode(d).kgt AS a, endNode(d).kgt AS b, type(d) AS type,
  properties(d) AS properties

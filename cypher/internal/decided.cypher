// The decisions on some pairs of identities.
UNWIND $pairs AS pair
MATCH (a:Kgt {kgt: pair[0]})-[d:ACCEPTED|REJECTED]-(b) WHERE b.kgt = pair[1]
RETURN a.kgt AS a, b.kgt AS b, type(d) AS type, d.synonym AS synonym

// The terms whose decided or imported definitions have at least $least of some pieces of words.
MATCH (c:Kgt) WHERE c.kgt STARTS WITH $prefix AND c.definition IS NOT NULL AND c.retired IS NULL
WITH c, toLower(c.definition) AS text
WITH c, size([piece IN $pieces WHERE text CONTAINS piece]) AS found, size(text) AS length
WHERE found >= $least AND c.label IS NOT NULL
RETURN c.label AS term ORDER BY found DESC, length, term LIMIT 3

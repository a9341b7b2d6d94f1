// How many of kgt's indexes are ready.
SHOW INDEXES YIELD name, state
WHERE name IN ['kgt_identity', 'kgt_word', 'kgt_community', 'kgt_level', 'kgt_edit', 'kgt_key']
  AND state = 'ONLINE'
RETURN count(*) AS online

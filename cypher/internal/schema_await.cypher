// Wait for kgt's indexes.
UNWIND ['kgt_identity', 'kgt_word', 'kgt_community', 'kgt_level', 'kgt_edit', 'kgt_key'] AS name
CALL db.awaitIndex(name, 300)
RETURN count(*) AS online

// Lock a lease until the transaction ends, and read it.
MERGE (lease:Kgt {kgt: $kgt})
SET lease.asked = timestamp()
RETURN properties(lease) AS lease, timestamp() AS now

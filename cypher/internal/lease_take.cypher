// Take a lease that lease_lock.cypher found free.
MATCH (lease:Kgt {kgt: $claim.kgt})
SET lease = $claim, lease.until = timestamp() + 1000 * $seconds

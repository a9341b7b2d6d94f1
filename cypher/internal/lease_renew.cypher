// Extend a lease that is still ours.
MATCH (lease:Kgt {kgt: $claim.kgt, holder: $claim.holder})
SET lease.until = timestamp() + 1000 * $seconds

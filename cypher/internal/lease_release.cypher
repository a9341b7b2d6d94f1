// Give up a lease that is still ours.
MATCH (lease:Kgt {kgt: $kgt, holder: $holder})
DELETE lease

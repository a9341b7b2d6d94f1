// One row while the lease is ours.
MATCH (:Kgt {kgt: $kgt, holder: $holder})
RETURN true AS held

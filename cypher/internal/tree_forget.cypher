// Delete the copy of the last tree of communities.
MATCH (n:Kgt {kgt: $kgt})
DETACH DELETE n

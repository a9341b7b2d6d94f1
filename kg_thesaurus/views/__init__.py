"""Ways to look at a thesaurus: a map in a file, and Neo4j Browser."""

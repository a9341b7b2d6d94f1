"""WordNet as evidence for English relations, in the senses that a corpus gives its words."""

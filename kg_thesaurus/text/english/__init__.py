"""English: its words, grammar, tagger and abbreviations."""

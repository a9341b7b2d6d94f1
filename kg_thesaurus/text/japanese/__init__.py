"""Japanese: its morphemes, grammar and abbreviations."""

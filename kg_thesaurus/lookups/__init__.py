"""Questions to a stored thesaurus: scoring, explaining, expanding and classifying."""

"""How words relate: abbreviations and variants, synonyms, opposites and broader terms."""

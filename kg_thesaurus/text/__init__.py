"""From characters to words: sentences, tokens, lemmas, variants and multi-word terms."""

"""Synonyms, variants and opposites."""

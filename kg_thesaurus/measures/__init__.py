"""Counts, association and similarity. Arrays in, arrays out."""

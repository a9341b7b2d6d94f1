"""Newman's method and what is built on it. Arrays in, arrays out."""

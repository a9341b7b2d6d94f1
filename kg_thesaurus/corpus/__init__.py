"""A corpus as arrays of word numbers, and the caches that hold it."""

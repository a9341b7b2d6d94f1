"""Hit counts from search engines."""

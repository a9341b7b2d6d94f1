"""The papers' protocols, and scores against a user's gold. Each gives rows of a table."""

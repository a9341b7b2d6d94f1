"""Query expansion: from what a user typed to one query for an unchanged index."""

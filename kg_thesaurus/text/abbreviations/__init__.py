"""Find the places where a text defines an abbreviation or gives another spelling."""

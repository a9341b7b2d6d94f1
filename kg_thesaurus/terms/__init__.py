"""What the words of a thesaurus are, and how each keeps its identity from sync to sync."""

"""One module for each format that a thesaurus can be written in."""

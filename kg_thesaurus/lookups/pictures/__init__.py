"""Pictures of part of a thesaurus: which words, where they go, and the SVG."""

"""Readers for what users bring: documents, tables, search engines, treebanks, taxonomies."""

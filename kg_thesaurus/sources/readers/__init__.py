"""A reader for each format of document. Most turn it into HTML, which `html.py` makes blocks."""

"""Limits, past which kgt refuses, and budgets, past which it asks. docs/promises.md lists them."""

WORD_CHARACTERS = 500  # of a listed word; an index key in Neo4j holds about 8 kB
NOTE_CHARACTERS = 10_000  # of an editor's definition or note
TOKEN_CHARACTERS = 100  # a longer run of letters in a document is not taken for a word
DOCUMENT_CHARACTERS = 50_000_000  # of a record or a cell; text files are read in pieces
WHOLE_FILE_BYTES = 500_000_000  # of formats that are read at once, unpacked
GZIP_FREE_BYTES = 250_000_000  # a gzip file may unpack to this much...
GZIP_RATIO = 100  # ...plus this many times its own size
QUERY_CHARACTERS = 20_000
DENSE_WORDS = 10_000  # in a list whose every pair is counted

EDGE_BUDGET = 10_000_000
AURA_FREE_RELATIONSHIPS = 400_000
REQUEST_BUDGET = 10_000

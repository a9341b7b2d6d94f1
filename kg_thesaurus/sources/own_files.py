"""Recognise kgt's own exports, so that one saved among the documents does not become evidence."""

import re
from itertools import islice
from pathlib import Path

from kg_thesaurus.errors import InputError
from kg_thesaurus.sources import files, tables

RULES_MARK = "Rules from kgt"
MAP_MARK = '<meta name="generator" content="kgt">'
_START = re.compile(
    rf"""(?:\xef\xbb\xbf)?(?:
        \#\ (?:Rules|Related\ terms)\ from\ kgt  # synonym rules
      | [^\n]+\ =>\r?\n\ \ SYNONYM\(            # Querqy
      | \["thesaurus",\ \{{                      # a backup
      | \{{.*"kgt_index"                         # OpenSearch
      | \{{"synonyms_set":\ \[\n\{{"id":\ "kgt-  # Elasticsearch
      | @prefix\ skos:.*skos:ConceptScheme | <\?xml.*<key\ id="nlabel"
      | <.*{re.escape(MAP_MARK)}
    )""".encode(),
    re.VERBOSE | re.DOTALL,
)


def is_export(path: Path) -> bool:
    """Whether the file starts as one of `kgt export` or `kgt map` does, even after editing."""
    try:
        if files.extension(path) in files.TABLES:
            return sheet_kind(path) is not None
        with files.open_bytes(path) as stream:
            return bool(_START.match(stream.read(1000)))
    except InputError:  # the reader will report it
        return False


def sheet_kind(path: Path) -> str | None:
    """`review` or `csv` if the table has the headings of that export, and otherwise None."""
    columns = {name: [name] for name in ("word1", "word2", "decision", "rank")}
    for rows in tables.sheets(path, None, columns):
        if header := tables.find_header(list(islice(rows, 5)), columns, list(columns)[:3]):
            return "csv" if "rank" in header[1] else "review"
    return None

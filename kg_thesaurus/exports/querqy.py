"""Weighted synonym rules for Querqy's Common Rules Rewriter."""

import re
from collections.abc import Iterator

from kg_thesaurus.exports.options import ExportOptions
from kg_thesaurus.exports.synonyms import search_lists
from kg_thesaurus.graph.snapshot import Snapshot
from kg_thesaurus.lookups.expansion import weight_of

# Querqy reads these as syntax, and has no escape for them that holds on both sides of a rule.
_SYNTAX = re.compile(r'[*"\\:$@{}]|=>|(?<!\S)[-+]')


def rules(source: Snapshot, options: ExportOptions) -> Iterator[str]:
    """A rule for each word that has related terms."""
    for word, items in search_lists(source, options, lambda term: not _SYNTAX.search(term)):
        lines = "".join(f"  SYNONYM({weight_of(item)}): {item.word}\n" for item in items)
        yield f"{word} =>\n{lines}\n".replace("#", "\\#")

"""Weighted synonym rules for Querqy's Common Rules Rewriter."""

import re
from collections.abc import Iterator

from kg_thesaurus.exports.options import ExportOptions
from kg_thesaurus.exports.rules import search_rules
from kg_thesaurus.graph.snapshot import Snapshot
from kg_thesaurus.sources.own_files import RULES_MARK

# Querqy reads these as syntax, and has no escape for them that holds on both sides of a rule.
_SYNTAX = re.compile(r'[*"\\:$@{}]|=>|(?<!\S)[-+]')


def rules(source: Snapshot, options: ExportOptions) -> Iterator[str]:
    """A rule for each form of a term, since Querqy matches the query before it is stemmed."""
    yield f"# {RULES_MARK}, for Querqy's Common Rules Rewriter.\n"
    for typed, added in search_rules(source, options, lambda term: not _SYNTAX.search(term)):
        lines = "".join(f"  SYNONYM({weight}): {term}\n" for term, weight in added.items())
        yield f"{typed} =>\n{lines}\n".replace("#", "\\#")

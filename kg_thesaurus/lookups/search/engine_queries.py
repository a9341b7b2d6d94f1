"""An expanded query in a search engine's own language.

The typed query stays whole. If it has quotes, fields or operators, it alone says which documents
match, and the additions only change their order.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from kg_thesaurus.lookups.search.syntax import TypedQuery

HEAVIEST = 0.95  # the weight of an addition, beside a typed word's 1


@dataclass(frozen=True)
class Expansion:
    """One term of an expanded query."""

    term: str
    weight: float  # 1 for what was typed, and less for the rest
    source: str  # the typed words that it stands for
    origin: str = "typed"  # docs/exports.md lists the others


def as_lucene(query: TypedQuery, terms: Sequence[Expansion]) -> str:
    """For Solr's and Lucene's parsers. Each addition is in quotes, so none is read as syntax."""
    added = " OR ".join(f'"{_quoted(item.term)}"^{item.weight}' for item in _additions(terms))
    if not added:
        return query.lucene
    if not query.has_syntax:
        return f"({query.lucene}) OR ({added})"
    # Where AND is the default operator, no clause beside a required one can be optional. So the
    # additions are required too, in a group that every document matches for a score of 0.
    return f"+({query.lucene}) +({added} OR *:*^0)"


def as_opensearch(query: TypedQuery, terms: Sequence[Expansion], field: str) -> dict[str, Any]:
    """The body of a search request, for OpenSearch or Elasticsearch."""
    added = [
        {"match_phrase": {field: {"query": item.term, "boost": item.weight}}}
        for item in _additions(terms)
    ]
    if query.has_syntax:
        typed = {"query_string": {"query": query.lucene, "default_field": field}}
        return {"query": {"bool": {"must": [typed], "should": added}}}
    return {"query": {"bool": {"should": [{"match": {field: query.text}}, *added]}}}


def _additions(terms: Sequence[Expansion]) -> list[Expansion]:
    return [item for item in terms if item.origin != "typed"]


def _quoted(term: str) -> str:
    return re.sub(r'["\\$]', r"\\\g<0>", term)

"""Edges as text, a column at a time, which is several times as fast as a value at a time."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from operator import itemgetter
from typing import Any

import numpy as np
import orjson

from kg_thesaurus.exports.options import ExportOptions
from kg_thesaurus.graph.fields import EDGE_FIELDS
from kg_thesaurus.graph.snapshot import Snapshot

EDGE_COLUMNS = ("word1", "word2", "rank", *EDGE_FIELDS, "decision")
PAGE_WORDS = 30  # so few that a page stays in the processor's cache from column to column


def edge_columns(source: Snapshot, options: ExportOptions) -> Iterator[dict[str, list[Any]]]:
    """The edges that the options leave, in pages of EDGE_COLUMNS."""
    lists = source.lists(options.n)
    while page := list(islice(lists, PAGE_WORDS)):
        starts, items, ranks = [], [], list[int]()
        for word, whole in page:
            own = options.cut(whole)
            starts += [word.word] * len(own)
            items += own
            ranks += range(1, len(own) + 1)
        ends, *values = (list(map(itemgetter(i), items)) for i in range(2 + len(EDGE_FIELDS)))
        yield dict(zip(EDGE_COLUMNS, (starts, ends, ranks, *values), strict=True))


def written(column: Sequence[Any], other: Callable[[Any], str]) -> list[str]:
    """Each value's text: empty for None. What is not a number is written by `other`."""
    kinds = set(map(type, column)) - {type(None)}
    if kinds <= {int}:  # few are distinct
        texts = {value: str(value) for value in set(column)} | {None: ""}
        return list(map(texts.__getitem__, column))
    if kinds == {float}:
        return _decimals(column)
    return ["" if value is None else other(value) for value in column]


def _decimals(column: Sequence[float | None]) -> list[str]:
    """As `repr` writes them, ten times as fast. orjson differs where `repr` has an exponent."""
    texts = orjson.dumps(column)[1:-1].decode().split(",")
    sizes = abs(np.array(column, float))
    for place in np.flatnonzero(~((sizes == 0) | ((sizes >= 1e-4) & (sizes < 1e16)))).tolist():
        texts[place] = "" if column[place] is None else repr(column[place])
    return texts

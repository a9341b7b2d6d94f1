"""A thesaurus in memory: what the measures make and the graph stores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from kg_thesaurus.graph.fields import EDGE_FIELDS
from kg_thesaurus.relations.relation import Relation

EDGE = np.dtype([(name, "<f8") for name in EDGE_FIELDS])


def edge_table(**columns: np.ndarray) -> np.ndarray:
    """An array of EDGE from columns by name. A field that is left out is NaN, for "unknown"."""
    table = np.empty(len(columns["score"]), EDGE)
    for name in EDGE_FIELDS:
        table[name] = columns.get(name, np.nan)
    return table


@dataclass(frozen=True)
class Lists:
    """Each word's ranked list. Word i has the rows from starts[i] to starts[i + 1]."""

    starts: np.ndarray
    targets: np.ndarray
    values: np.ndarray  # of EDGE

    @classmethod
    def ranked(
        cls, size: int, sources: np.ndarray, targets: np.ndarray, values: np.ndarray
    ) -> "Lists":
        """From edges in any order. Of equal scores, the lower-numbered word comes first."""
        order = np.lexsort((targets, -values["score"], sources))
        return cls(
            np.searchsorted(sources[order], np.arange(size + 1)), targets[order], values[order]
        )

    @property
    def sources(self) -> np.ndarray:
        """For each edge, the word whose list it is in."""
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))


@dataclass(frozen=True)
class Draft:
    """The words and their lists."""

    keys: list[str]  # what a word keeps when its spelling changes
    words: list[dict[str, Any]]  # the properties of each Word node, such as `text` and `forms`
    lists: Lists
    language: str = "en"  # the tag under which the words that are not Japanese were analysed
    example: str = ""  # a word worth looking up
    relations: Sequence[Relation] = ()  # between keys

    @property
    def texts(self) -> list[str]:
        """Each word's usual spelling."""
        return [word["text"] for word in self.words]


def word_rows(**columns: Sequence[Any]) -> list[dict[str, Any]]:
    """The `words` of a Draft, from a column for each property."""
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

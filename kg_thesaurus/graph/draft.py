"""A thesaurus in memory: what the measures make and the graph stores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from kg_thesaurus.graph.fields import EDGE_FIELDS, Word
from kg_thesaurus.relations.relation import Relation
from kg_thesaurus.text.languages import DEFAULT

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
    words: list[Word]
    lists: Lists
    language: str = DEFAULT  # for the header's `lemma_language`
    example: str = ""  # a word worth looking up
    relations: Sequence[Relation] = ()  # between keys
    private: Mapping[str, dict[str, Any]] = field(default_factory=dict)  # `kgt_` properties, by key

    @property
    def texts(self) -> list[str]:
        """Each word's usual spelling."""
        return [word.word for word in self.words]

    def save(self, folder: Path) -> None:
        """Write the words and lists, as ranking leaves them, into a folder."""
        np.savez(folder / "draft", **vars(self.lists))
        rest = [self.keys, self.words, self.language, self.example]
        (folder / "draft.json").write_bytes(orjson.dumps(rest))

    @classmethod
    def load(cls, folder: Path) -> "Draft":
        """Read what `save` wrote."""
        keys, words, *rest = orjson.loads((folder / "draft.json").read_bytes())
        with np.load(folder / "draft.npz") as arrays:
            return cls(keys, [Word(**word) for word in words], Lists(**arrays), *rest)

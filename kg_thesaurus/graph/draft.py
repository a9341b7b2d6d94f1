"""A thesaurus in memory: what the measures make and the graph stores."""

from dataclasses import dataclass

import numpy as np

COLUMNS = ("score", "chi2", "count", "similarity", "sense")


@dataclass(frozen=True)
class Lists:
    """Each word's ranked list. Word i has the rows from starts[i] to starts[i + 1]."""

    starts: np.ndarray
    targets: np.ndarray
    values: np.ndarray  # float64, by COLUMNS; NaN where there is no such evidence

    @classmethod
    def ranked(
        cls, size: int, sources: np.ndarray, targets: np.ndarray, values: np.ndarray
    ) -> "Lists":
        """From edges in any order. Of equal scores, the lower-numbered word comes first."""
        order = np.lexsort((targets, -values[:, 0], sources))
        return cls(
            np.searchsorted(sources[order], np.arange(size + 1)), targets[order], values[order]
        )


@dataclass(frozen=True)
class Draft:
    keys: list[str]  # what a word keeps when its spelling changes
    texts: list[str]
    languages: list[str]
    counts: list[int | None]
    forms: list[list[str]]
    lists: Lists
    example: str = ""  # a word worth looking up

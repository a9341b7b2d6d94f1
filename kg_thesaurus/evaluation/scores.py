"""The first paper's scores for a ranked list and for a clustering."""

from collections.abc import Collection, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

Row = dict[str, Any]


class ListScores(NamedTuple):
    """The scores of one ranked list. `inverse_rank` sums 1 / rank over its gold words."""

    precision: float
    recall: float
    inverse_rank: float


def score_list(ranked: Sequence[Hashable], gold: Collection[Hashable]) -> ListScores:
    """Score a ranked list against the words that it should hold."""
    ranks = [rank for rank, word in enumerate(ranked, 1) if word in gold]
    hits = len(ranks)
    return ListScores(hits / max(1, len(ranked)), hits / len(gold), sum(1 / rank for rank in ranks))


def score_clustering(labels: np.ndarray, gold: np.ndarray) -> dict[str, float]:
    """Precision, recall and F of "same cluster": over all pairs, and averaged by word.

    By word, a word counts as in its own cluster, so one that is alone has a precision of 1.
    """

    def sizes(*keys: np.ndarray) -> np.ndarray:
        _, groups, counts = np.unique(
            np.array(keys), axis=1, return_inverse=True, return_counts=True
        )
        return counts[groups.ravel()]

    def with_f(prefix: str, precision: float, recall: float) -> dict[str, float]:
        f = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
        values = {"precision": precision, "recall": recall, "F": f}
        return {f"{prefix} {name}": float(value) for name, value in values.items()}

    both, found, wanted = sizes(labels, gold), sizes(labels), sizes(gold)
    right = (both - 1).sum()
    by_pair = with_f("pair", right / max(1, (found - 1).sum()), right / max(1, (wanted - 1).sum()))
    return by_pair | with_f("word", (both / found).mean(), (both / wanted).mean())


def spearman(values: np.ndarray, gold: np.ndarray) -> float | None:
    """Spearman's rank correlation, with NaN ranked lowest. None if either side is constant."""
    from scipy import stats

    ranks = stats.rankdata(np.nan_to_num(values, nan=-np.inf)), stats.rankdata(gold)
    return float(np.corrcoef(*ranks)[0, 1]) if all(len(set(r)) > 1 for r in ranks) else None

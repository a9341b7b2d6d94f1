"""The fields of a RELATED_TO edge. Writer, reader, backup and exports all follow this one list."""

from dataclasses import dataclass
from typing import Any, get_args, get_type_hints


@dataclass(slots=True)
class Related:
    """One entry of a word's list. Every field but `word` and `decision` is stored on the edge."""

    word: str
    score: float  # 0 to 1; 1 for an accepted pair
    chi2: float | None = None
    count: int | None = None  # n(a, b)
    similarity: float | None = None
    sense: int | None = None  # of the list's own word, from 1
    decision: str | None = None  # the editor's, if any


EDGE_FIELDS: dict[str, type] = {
    name: (get_args(hint) or [hint])[0]
    for name, hint in get_type_hints(Related).items()
    if name not in ("word", "decision")
}

# An export reads millions of entries, so it has each as a plain list of Related's fields.
EdgeRow = list[Any]
WORD, SCORE, COUNT, DECISION = 0, 1, 1 + list(EDGE_FIELDS).index("count"), -1

"""What a sync reports: the thesaurus that it made, and how that differs from the last one."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kg_thesaurus.relations.relation import Relation


@dataclass
class Summary:
    """What a sync made. `seconds` has the time of each stage.

    A first sync lists nothing as new.
    """

    thesaurus: str = ""
    server: str = ""
    words: int = 0
    edges: int = 0
    communities: int = 0
    modularity: float = 0.0
    lists_written: int = 0
    files_analysed: int = 0
    gone: list[str] = field(default_factory=list)  # the words that left, the most frequent first
    kept: int = 0  # words that left, but stay hidden for what the user attached to them
    example: str = ""  # a word worth looking up
    seconds: dict[str, float] = field(default_factory=dict)
    total_seconds: float = 0.0
    kind: str = ""  # of the thesaurus: corpus, counts or search
    new_terms: list[str] = field(default_factory=list)  # the best first
    new_suggestions: list[Relation] = field(default_factory=list)  # undecided, the surest first


def best_first(words: Mapping[str, Mapping[str, Any]], keys: Collection[str], by: str) -> list[str]:
    """The texts of the words with these keys, from the highest value of a property down."""
    ranked = sorted(keys, key=lambda key: (-(words[key].get(by) or 0), key))
    return [words[key]["text"] for key in ranked]

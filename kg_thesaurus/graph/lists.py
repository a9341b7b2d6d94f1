"""Read whole ranked lists, each entirely old or entirely new, with curation applied."""

import struct
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from kg_thesaurus.graph import queries, stamps
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.graph.header import SYNCING, find_header

_EMPTY_READS = 4  # an empty list has no stamp, so during a sync it is believed only if it stays


@dataclass(slots=True)
class Related:
    word: str
    score: float  # 0 to 1; 1 for an accepted pair
    chi2: float | None = None
    count: int | None = None
    similarity: float | None = None
    sense: int | None = None
    decision: str | None = None  # accept or synonym


def read_lists(
    database: Database, name: str, words: Sequence[str], *, curated: bool = True
) -> dict[str, list[Related]]:
    """By text. Words that are not in the thesaurus are left out."""
    found: dict[str, list[Related]] = {}
    syncing, attempt = True, 0
    while words:
        doubted, empty = set(), set()
        rows = database.run(queries.text("lists"), {"thesaurus": name, "words": words})
        # While a word's key changes, two nodes have its text. The one in a community is current.
        for word, community, edges, decisions in sorted(rows, key=lambda row: row[1] is not None):
            if syncing and not edges:
                empty.add(word)
            if syncing and not _whole(edges):
                doubted.add(word)
            elif edges or community or not syncing:  # else it is new, and its list is on the way
                found[word] = _curated(edges, decisions if curated else [])
        attempt += 1
        words = list(doubted | empty if attempt < _EMPTY_READS else doubted)
        if words:
            header = find_header(database, name)
            syncing = header is not None and header.status == SYNCING
            time.sleep(min(0.2, 0.01 * attempt) if syncing else 0)
    return found


def _whole(edges: list[list[Any]]) -> bool:
    if not edges:
        return True
    stamp = edges[0][7]
    if any(edge[7] != stamp or None in edge[:3] for edge in edges) or not stamp:
        return False
    edges.sort()
    numbers = [stamps.MISSING if value is None else value for e in edges for value in e[2:7]]
    return stamps.matches(stamp, struct.pack(f"<{len(numbers)}d", *numbers))


def _curated(edges: list[list[Any]], decisions: list[list[Any]]) -> list[Related]:
    edges.sort(key=lambda edge: edge[0] or 0)
    related = [Related(*edge[1:7]) for edge in edges]
    if not decisions:
        return related
    listed = {item.word: item for item in related}
    accepted: dict[str, Related] = {}
    for word, kind, synonym in sorted(decisions, key=lambda row: (row[1], row[0], bool(row[2]))):
        item = listed.pop(word, None) or accepted.get(word) or Related(word, 1.0)
        if kind == "ACCEPTED":
            item.score, item.decision = 1.0, "synonym" if synonym else "accept"
            accepted[word] = item
        else:
            accepted.pop(word, None)
    return [*accepted.values(), *listed.values()]

"""Read whole ranked lists, each entirely old or entirely new, with curation applied."""

import struct
import time
from collections.abc import Sequence
from typing import Any

from kg_thesaurus.graph import queries, stamps
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.graph.decisions import labels_around
from kg_thesaurus.graph.fields import Related
from kg_thesaurus.graph.header import SYNCING, find_header

_RANK, _STAMP, _WORD, _VALUES = range(4)  # places in an edge of internal/lists.cypher
_EMPTY_READS = 4  # an empty list has no stamp, so during a sync it is believed only if it stays


def read_lists(
    database: Database, name: str, words: Sequence[str], *, curated: bool = True
) -> dict[str, list[Related]]:
    """The list of each word, given by its exact text. Unknown words are left out.

    With `curated`, accepted pairs lead and rejected pairs are dropped.
    """
    found: dict[str, list[Related]] = {}
    syncing, attempt = True, 0
    while words:
        doubted, empty = set(), set()
        rows = database.run(queries.text("internal/lists"), {"thesaurus": name, "words": words})
        # While a word's key changes, two nodes have its text. The one in a community is current.
        for word, community, edges, hidden, decisions in sorted(
            rows, key=lambda row: row[1] is not None
        ):
            if syncing and not edges:
                empty.add(word)
            if syncing and not _whole(edges):
                doubted.add(word)
            elif edges or community or not syncing:  # else it is new, and its list is on the way
                decided = labels_around(word, decisions) if curated and decisions else {}
                edges.sort(key=lambda edge: edge[_RANK] or 0)
                related = [Related(*edge[_WORD:]) for edge in edges]
                found[word] = with_decisions(related, dict.fromkeys(hidden, "reject") | decided)
        attempt += 1
        words = list(doubted | empty if attempt < _EMPTY_READS else doubted)
        if words:
            header = find_header(database, name)
            syncing = header is not None and header.status == SYNCING
            time.sleep(min(0.2, 0.01 * attempt) if syncing else 0)
    return found


def _whole(edges: list[list[Any]]) -> bool:
    """Whether the edges are all from one write: they share a stamp that matches their values."""
    if not edges:
        return True
    if len({stamp for _, stamp, *_ in edges}) > 1 or any(None in edge[:_VALUES] for edge in edges):
        return False
    edges.sort()
    numbers = [stamps.MISSING if value is None else value for e in edges for value in e[_VALUES:]]
    try:
        return stamps.matches(edges[0][_STAMP], struct.pack(f"<{len(numbers)}d", *numbers))
    except struct.error:  # someone has set a value that is no number
        return False


def with_decisions(related: list[Related], decisions: dict[str, str]) -> list[Related]:
    """A list with its accepted words first, and without its rejected ones."""
    if not decisions:
        return related
    by_word, accepted = {item.word: item for item in related}, []
    for word, decision in sorted(decisions.items()):
        item = by_word.pop(word, None) or Related(word, 1.0)
        if decision != "reject":
            item.score, item.decision = 1.0, decision
            accepted.append(item)
    return [*accepted, *by_word.values()]

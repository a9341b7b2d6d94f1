"""From the rows of a backup, in any format so far, to what a sync stores."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from kg_thesaurus.graph import communities
from kg_thesaurus.graph.draft import EDGE, Draft, Lists
from kg_thesaurus.graph.header import FORMAT, Header, checked, fields_of
from kg_thesaurus.graph.migrations import upgraded_header


def header_of(stored: dict[str, Any]) -> Header:
    """The header. A damaged one is refused, since every later command would read it."""
    blank = checked(Header(stored["name"], format=stored["format"]))
    if any(type(stored[key]) is not type(getattr(blank, key)) for key in fields_of(blank.format)):
        raise TypeError
    if not math.isfinite(stored["modularity"]):
        raise ValueError
    header = Header(**stored)
    return replace(upgraded_header(header) if header.format == 1 else header, format=FORMAT)


def draft_of(words: list[dict[str, Any]]) -> Draft:
    """The words and their lists."""
    numbers = {word["text"]: number for number, word in enumerate(words)}
    edges = [edge for word in words for edge in word["edges"]]
    lists = Lists(
        np.cumsum([0, *(len(word["edges"]) for word in words)]),
        np.array([numbers[edge[0]] for edge in edges], np.int64),
        np.array([tuple(values) for _, *values in edges], EDGE),
    )
    keys, texts, languages, counts, forms = (
        [word[name] for word in words] for name in ("key", "text", "language", "frequency", "forms")
    )
    return Draft(keys, texts, languages, counts, forms, lists)


def tree_of(rows: list[dict[str, Any]], keys: dict[str, str]) -> list[communities.Community]:
    """The communities. `keys` has the key of each word, by its text."""
    places = {row["id"]: place for place, row in enumerate(rows)}
    tree = [
        communities.Community(
            [keys[text] for text in row["words"]],
            row["level"],
            places.get(row["parent"], -1),
            row["label"],
        )
        for row in rows
    ]
    for community in reversed(tree):  # children come after their parents
        if community.parent >= 0:
            tree[community.parent].members.extend(community.members)
    return tree

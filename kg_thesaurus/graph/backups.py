"""From the rows of a backup, in any format so far, to what a sync stores."""

import math
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from kg_thesaurus.graph import communities
from kg_thesaurus.graph.draft import EDGE, Draft, Lists
from kg_thesaurus.graph.fields import Word
from kg_thesaurus.graph.header import Header, checked, fields_of, header_of
from kg_thesaurus.graph.migrations import upgraded_header
from kg_thesaurus.graph.owned import PRIVATE, WORD
from kg_thesaurus.sources.batches import KeptDocument, Ledger
from kg_thesaurus.sources.documents import Document
from kg_thesaurus.text.languages import language_of


def saved_header(stored: dict[str, Any]) -> Header:
    """The header. A damaged one is refused, since every later command would read it."""
    stored = {"lexicon": "", **stored}  # the first backups of format 3 lack it
    blank = checked(Header(stored["name"], format=stored["format"]))
    if any(type(stored[key]) is not type(getattr(blank, key)) for key in fields_of(blank.format)):
        raise TypeError
    if not math.isfinite(stored["modularity"]):
        raise ValueError
    header = header_of(stored)
    return upgraded_header(header) if header.format == 1 else header


def draft_of(words: list[dict[str, Any]], lemma_language: str) -> Draft:
    """The words and their lists."""
    numbers = {word["text"]: number for number, word in enumerate(words)}
    edges = [edge for word in words for edge in word["edges"]]
    lists = Lists(
        np.cumsum([0, *(len(word["edges"]) for word in words)]),
        np.array([numbers[edge[0]] for edge in edges], np.int64),
        np.array([tuple(values) for _, *values in edges], EDGE),
    )
    keys, nodes = [row["key"] for row in words], list(map(properties_of, words))
    private = {
        key: {name: node[name] for name in PRIVATE if name in node}
        for key, node in zip(keys, nodes, strict=True)
    }
    return Draft(keys, list(map(Word.of_node, nodes)), lists, lemma_language, private=private)


def properties_of(row: dict[str, Any]) -> dict[str, Any]:
    """The properties of a Word node. Format 1 called the count `frequency`."""
    if not isinstance(text := row["text"], str):
        raise TypeError
    usual = {"count": row.get("frequency"), "forms": [text], "language": language_of(text)}
    return usual | {
        name: row[name] for name in WORD.properties if name in row and name != "community"
    }


def documents_of(
    ledgers: list[str], rows: list[dict[str, Any]]
) -> tuple[Ledger, list[tuple[KeptDocument, bytes]]]:
    """The ledger, and each kept document with its line. ValueError if any is missing."""
    ledger, documents = Ledger.from_json(ledgers[0]) if ledgers else Ledger(), []
    for row in rows:
        line = str.encode(row.pop("record"))
        Document.of_line(line)
        documents.append((replace(KeptDocument(**row), size=len(line)), line))
    sizes = Counter(key for document, _ in documents for key in document.batches)
    if any(sizes[batch.key] != batch.size for batch in ledger.batches):
        raise ValueError
    return ledger, documents


def tree_of(rows: list[dict[str, Any]], keys: dict[str, str]) -> list[communities.CommunityRow]:
    """The communities. `keys` has the key of each word, by its text."""
    places = {row["id"]: place for place, row in enumerate(rows)}
    if len(places) < len(rows) or not all(isinstance(id_, str) and id_ for id_ in places):
        raise ValueError
    tree = [
        communities.CommunityRow(
            [keys[text] for text in row["words"]],
            row["level"],
            places.get(row["parent"], -1),
            row["label"],
            row["id"],
            row.get("name"),
        )
        for row in rows
    ]
    for community in reversed(tree):  # children come after their parents
        if community.parent >= 0:
            tree[community.parent].members.extend(community.members)
    return tree


def rekeyed(
    tree: list[communities.CommunityRow], keys: Mapping[str, str], present: Collection[str]
) -> list[communities.CommunityRow]:
    """A backup's tree with its words under their stored keys, less those not `present`."""
    owners = {stored: key for key, stored in sorted(keys.items(), key=lambda p: p[0] == p[1])}
    kept: list[communities.CommunityRow] = []
    places = {-1: -1}
    for place, community in enumerate(tree):
        members = [
            keys[k] for k in community.members if keys[k] in present and owners[keys[k]] == k
        ]
        places[place] = parent = places[community.parent]
        if members and (parent < 0 or len(members) < len(kept[parent].members)):
            places[place] = len(kept)
            kept.append(community._replace(members=members, parent=parent))
    return kept

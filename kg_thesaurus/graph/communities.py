"""Export a subgraph for clustering, and write a tree of communities back."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.graph import owned
from kg_thesaurus.graph.connection import Database, Row
from kg_thesaurus.graph.header import Header
from kg_thesaurus.graph.lease import Writer
from kg_thesaurus.graph.owned import Links, Nodes, batches

PAGE_EDGES = 50_000


class Community(NamedTuple):
    """One community of a tree that is to be written."""

    members: list[str]  # the keys of its words
    level: int
    parent: int  # its place in the list, which has parents first, or -1
    label: str


class Tree(NamedTuple):
    """The result of clustering."""

    communities: list[Community]
    modularity: float  # of the top level
    clustering: str  # a digest of the options and decisions; empty if only a part was clustered


class Edges(NamedTuple):
    """Weighted edges between numbered words, as three columns."""

    sources: np.ndarray
    targets: np.ndarray
    weights: np.ndarray


def export(
    database: Database,
    header: Header,
    words: Nodes,
    keys: Sequence[str],
    chosen: Sequence[int],
    weight: str,
) -> Edges:
    """The edges from the `chosen` words. Words are numbered as in `keys`."""
    numbers = {words.prefix + key: number for number, key in enumerate(keys)}
    by_id = {words.ids[keys[number]]: number for number in chosen}

    def page(ids: Sequence[str]) -> Edges:
        rows = database.read("internal/subgraph", ids=ids, weight=weight)[0]["rows"]
        sources = np.repeat([by_id[row[0]] for row in rows], [len(row[1]) for row in rows])
        targets = np.array([numbers.get(other, -1) for row in rows for other in row[1]], np.int32)
        weights = np.array([value for row in rows for value in row[2]], np.float64)
        return Edges(*(column[targets >= 0] for column in (sources, targets, weights)))

    pages = list(batches(list(by_id), max(1, PAGE_EDGES // max(10, header.edges // header.words))))
    return Edges(*map(np.concatenate, zip(*Workers(2).threads(page, pages), strict=True)))


def in_tree_order(tree: Sequence[Community]) -> list[str]:
    """The words' keys, with those of each community together."""
    paths: list[tuple[int, ...]] = []
    homes = {}
    for place, community in enumerate(tree):
        paths.append((*paths[community.parent], place) if community.parent >= 0 else (place,))
        homes.update(dict.fromkeys(community.members, paths[-1]))
    return sorted(homes, key=homes.__getitem__)


def stored_paths(database: Database, name: str, words: Nodes) -> dict[str, tuple[str, ...]]:
    """For each word's key, the ids of its communities from the top down."""
    nodes = Nodes(database, name, owned.COMMUNITY)
    ids = {element: key for key, element in nodes.ids.items()}
    links = Links(database, "PART_OF", ids).stored
    parents = {ids[child]: ids[parent] for (child, parent), (_, live) in links.items() if live}

    def path(community: str | None) -> tuple[str, ...]:
        return (*path(parents.get(community)), community) if community else ()

    return {key: path(word.get("community")) for key, word in words.live().items()}


def write_tree(writer: Writer, words: Nodes, tree: Sequence[Community], *, relabel: bool) -> None:
    """Replace the stored communities by this tree.

    Without `relabel`, a community that is stored already keeps its label.
    """
    database, name = writer.database, writer.name
    nodes = Nodes(database, name, owned.COMMUNITY)
    clustered = [words.ids[key] for key in words.stored] if nodes.stored else []
    memberships = Links(database, "IN_COMMUNITY", clustered)
    nesting = Links(database, "PART_OF", nodes.ids.values())

    ids = [_identify(community.members) for community in tree]
    wanted, smallest = {}, {}
    names = _names(tree, Nodes(database, name, owned.NAME).live().values())
    for id_, given, (members, level, _, label) in zip(ids, names, tree, strict=True):
        if not relabel and id_ in nodes.stored:
            label = nodes.stored[id_]["label"]
        wanted[id_] = {
            "thesaurus": name,
            "id": id_,
            "label": label,
            "name": given and given["name"],
            "kgt_named": given and given["kgt"].rpartition("/")[2],
            "level": level,
            "size": len(members),
        }
        smallest.update(dict.fromkeys(members, id_))
    nodes.put(writer, wanted)
    children = [(id_, ids[c.parent]) for id_, c in zip(ids, tree, strict=True) if c.parent >= 0]
    nesting.put(writer, [(nodes.ids[child], nodes.ids[parent]) for child, parent in children])
    memberships.put(writer, [(words.ids[key], nodes.ids[id_]) for key, id_ in smallest.items()])
    words.put(writer, {key: {"community": id_} for key, id_ in smallest.items()})

    nodes.retire(writer, nodes.stored.keys() - wanted.keys())
    memberships.sweep(writer)
    nesting.sweep(writer)
    nodes.sweep(writer)


def _names(tree: Sequence[Community], given: Collection[Row]) -> list[Row | None]:
    """Each of the editor's names goes to the community most like the words it was given to."""
    places = defaultdict(list)
    for place, community in enumerate(tree if given else ()):
        for word in community.members:
            places[word].append(place)
    offers = []
    for row in given:
        members = row["members"]
        for place, shared in Counter(p for word in members for p in places[word]).items():
            jaccard = shared / (len(members) + len(tree[place].members) - shared)
            offers.append((-jaccard, place, row["kgt"], row))
    names: list[Row | None] = [None] * len(tree)
    used = set()
    for _, place, identity, row in sorted(offers):
        if names[place] is None and identity not in used:
            names[place] = row
            used.add(identity)
    return names


def _identify(members: Sequence[str]) -> str:
    return blake2b("\n".join(sorted(members)).encode(), digest_size=6).hexdigest()

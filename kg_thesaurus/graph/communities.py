"""Export a subgraph for clustering, and write a tree of communities back."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.graph import owned
from kg_thesaurus.graph.connection import Database, Row
from kg_thesaurus.graph.draft import Draft
from kg_thesaurus.graph.header import Header
from kg_thesaurus.graph.lease import Writer
from kg_thesaurus.graph.owned import Links, Nodes, batches

PAGE_EDGES = 50_000
Paths = Mapping[str, tuple[str, ...]]  # by a word's key, the ids of its communities from the top


class CommunityRow(NamedTuple):
    """One community of a tree that is to be written."""

    members: list[str]  # the keys of its words
    level: int
    parent: int  # its place in the list, which has parents first, or -1
    label: str
    id: str
    name: str | None = None  # the editor's name that it had in a backup


class Tree(NamedTuple):
    """The result of clustering."""

    communities: list[CommunityRow]
    modularity: float  # of the top level
    clustering: str  # a digest of the options and decisions; empty if only a part was clustered
    last: Paths = MappingProxyType({})  # the tree that it started from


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


def in_tree_order(tree: Sequence[CommunityRow]) -> list[str]:
    """The words' keys, with those of each community together."""
    paths: list[tuple[int, ...]] = []
    homes = {}
    for place, community in enumerate(tree):
        paths.append((*paths[community.parent], place) if community.parent >= 0 else (place,))
        homes.update(dict.fromkeys(community.members, paths[-1]))
    return sorted(homes, key=homes.__getitem__)


def with_communities(draft: Draft, tree: Sequence[CommunityRow]) -> Draft:
    """The draft with each word's `community` set, which saves a first sync a second write."""
    homes = _homes(tree)
    words = zip(draft.keys, draft.words, strict=True)
    return replace(draft, words=[replace(word, community=homes.get(key)) for key, word in words])


class StoredTree:
    """The stored communities, and how they nest. They are read on first use."""

    def __init__(self, database: Database, name: str, words: Nodes) -> None:
        self.database, self.name, self.words = database, name, words

    @cached_property
    def nodes(self) -> Nodes:
        """The communities, by id."""
        return Nodes(self.database, self.name, owned.COMMUNITY)

    @cached_property
    def nesting(self) -> Links:
        """The links from each to its parent."""
        return Links(self.database, "PART_OF", self.nodes.ids.values())

    def paths(self) -> Paths:
        """The path of each live word. It is empty for one that an editor has just added."""
        ids = {self.nodes.ids[key]: key for key in self.nodes.live()}
        links = self.nesting.stored.items()
        parents = {ids[a]: ids[b] for (a, b), (_, live) in links if live and a in ids and b in ids}

        def path(community: str | None) -> tuple[str, ...]:
            return (*path(parents.get(community)), community) if community else ()

        found = {community: path(community) for community in ids.values()}
        return {key: found.get(w.get("community", ""), ()) for key, w in self.words.live().items()}

    def settled(self, homes: Mapping[str, str]) -> set[str]:
        """The keys of the words whose IN_COMMUNITY link is right already, given their new `homes`.

        Reading every link is slow. So a word's `community` property is believed if that community
        has as many links as there are words that name it.
        """
        words, ids = self.words.stored, self.nodes.ids
        sizes: dict[str, int] = {}
        for page in batches(list(ids.values())):
            sizes.update(self.database.read("internal/tree_sizes", ids=page)[0]["sizes"])
        claimed = Counter(word.get("community") for word in words.values())
        sound = {id_ for id_, element in ids.items() if sizes[element] == claimed[id_]}
        return {k for k, id_ in homes.items() if id_ in sound and words[k].get("community") == id_}


def write_tree(
    writer: Writer, stored: StoredTree, tree: Sequence[CommunityRow], *, relabel: bool, whole: bool
) -> None:
    """Replace the stored communities by this tree. `whole` says that no sync left them half done.

    Without `relabel`, a community that is stored already, at the same size, keeps its label.
    """
    database, name = writer.database, writer.name
    words, nodes, nesting, homes = stored.words, stored.nodes, stored.nesting, _homes(tree)
    settled = stored.settled(homes) if whole else set()
    doubtful = [words.ids[key] for key in words.stored if key not in settled]
    memberships = Links(database, "IN_COMMUNITY", doubtful if nodes.stored else [])

    wanted = {}
    names = _names(tree, Nodes(database, name, owned.NAME).live(), nodes.stored)
    for community, given in zip(tree, names, strict=True):
        old = {} if relabel else nodes.stored.get(community.id, {})
        wanted[community.id] = {
            "thesaurus": name,
            "id": community.id,
            "label": old["label"] if old.get("size") == len(community.members) else community.label,
            "kgt_label": None,
            "name": given and given["name"],
            "kgt_named": given and given["kgt"].rpartition("/")[2],
            "level": community.level,
            "size": len(community.members),
        }
    nodes.put(writer, wanted)
    ids, moved = nodes.ids, {key: id_ for key, id_ in homes.items() if key not in settled}
    nesting.put(writer, [(ids[c.id], ids[tree[c.parent].id]) for c in tree if c.parent >= 0])
    memberships.put(writer, [(words.ids[key], ids[id_]) for key, id_ in moved.items()])
    words.put(writer, {key: {"community": id_} for key, id_ in moved.items()})

    nodes.retire(writer, nodes.stored.keys() - wanted.keys())
    memberships.sweep(writer)
    nesting.sweep(writer)
    nodes.sweep(writer)


def _homes(tree: Sequence[CommunityRow]) -> dict[str, str]:
    """The id of each word's smallest community, with the words of each together."""
    homes: dict[str, str] = {}
    for community in reversed(tree):
        for key in community.members:
            homes.setdefault(key, community.id)
    return homes


def _names(
    tree: Sequence[CommunityRow], given: Mapping[str, Row], stored: Mapping[str, Row]
) -> list[Row | None]:
    """The editor's name for each community, if any. A name follows its community's id or, if that
    is gone, goes to the community most like the words that it was given to.
    """
    places, holders = defaultdict(list), defaultdict(set)
    for place, community in enumerate(tree if given else ()):
        holders["key", stored.get(community.id, {}).get("kgt_named")].add(place)
        holders["name", community.name].add(place)
        for word in community.members:
            places[word].append(place)
    offers = []
    for key, row in given.items():
        members, held = row["members"], holders["key", key] or holders["name", row["name"]]
        shared = Counter(place for word in members for place in places[word])
        for place in held.union(shared):
            jaccard = shared[place] / (len(members) + len(tree[place].members) - shared[place])
            offers.append((place not in held, -jaccard, place, key))
    names: list[Row | None] = [None] * len(tree)
    used = set()
    for *_, place, key in sorted(offers):
        if names[place] is None and key not in used:
            names[place] = given[key]
            used.add(key)
    return names

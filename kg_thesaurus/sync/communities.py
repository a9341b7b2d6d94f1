"""The clustering step of a sync: from a graph and the user's curation to named communities.

`kgt sync clusters` exports the graph from Neo4j. The other syncs have just computed that same
graph, so they spare the export, and the communities are the same.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b

import numpy as np
from scipy import sparse

from kg_thesaurus._runtime import compiled
from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.clustering import methods, tree
from kg_thesaurus.clustering.greedy import modularity
from kg_thesaurus.clustering.history import History
from kg_thesaurus.errors import InputError
from kg_thesaurus.graph import communities
from kg_thesaurus.graph.communities import CommunityRow, Edges, Paths, StoredTree, Tree
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.graph.draft import Draft
from kg_thesaurus.graph.fields import Word
from kg_thesaurus.graph.header import Header
from kg_thesaurus.graph.lists import read_lists
from kg_thesaurus.graph.words import require
from kg_thesaurus.options import ClusterOptions, Scope
from kg_thesaurus.sync.guards import clustering_id


@dataclass
class Subgraph:
    """The words to cluster, with their edges and the place of every other word in the tree.

    If they are one community's words, their clusters go inside it; otherwise at the top.
    """

    options: ClusterOptions
    keys: Sequence[str]  # of all the words
    texts: Sequence[str]
    prominence: Sequence[float]  # how well each would name a community
    edges: Edges
    chosen: Sequence[int]  # the words to cluster
    paths: Mapping[int, tuple[str, ...]] = field(default_factory=dict)  # of the others
    prefix: tree.Path = ()

    def cluster(
        self, decisions: Mapping[tuple[str, str], bool], progress: Progress, last: Paths
    ) -> Tree:
        """The whole new tree, with the modularity of the subgraph's top level.

        It starts from `last`, unless the options ask for one of the exact methods.
        """
        options = self.options
        order = sorted(range(len(self.keys)), key=self.texts.__getitem__)  # it settles ties
        chosen = np.flatnonzero(np.isin(order, self.chosen))
        keys, texts = (np.array(names, object)[order] for names in (self.keys, self.texts))
        if self.paths:  # a part is clustered afresh, and the last tree only passes on its ids
            last = {self.keys[word]: path for word, path in self.paths.items()}
        elif options.plain or options.clusters:
            last = {}
        with progress.stage("Clustering"), compiled.announced(progress):
            ties = self._matrix(decisions, np.argsort(order))
            matrix = methods.prepare(ties[chosen][:, chosen] if self.paths else ties, options)
            paths: list[tree.Path] = [last.get(self.keys[word], ()) for word in order]
            history = History(paths) if any(paths) else None
            found = methods.cluster(matrix, options, None if self.paths else history)
            for place, path in zip(chosen.tolist(), found, strict=True):
                paths[place] = self.prefix + path
            branches = tree.branches(paths, ties, np.array(self.prominence)[order])
            ids = _identify([branch.members for branch in branches], keys, history)
        tops = np.array([path[0] for path in found])
        if not matrix.nnz:
            progress.note("No edge joins these words, so each is a community by itself.")
        elif options.clusters not in (None, reached := len(set(tops))):
            progress.note(f"The edges allow {reached} clusters, not {options.clusters}.")
        named = [
            CommunityRow(keys[members].tolist(), level, parent, ", ".join(texts[names]), id_)
            for (members, level, parent, names), id_ in zip(branches, ids, strict=True)
        ]
        clustering = "" if self.paths else clustering_id(options, decisions)
        return Tree(named, modularity(matrix, tops), clustering, last)

    def _matrix(
        self, decisions: Mapping[tuple[str, str], bool], places: np.ndarray
    ) -> sparse.csr_array:
        """Two words are joined where either lists the other.

        A rejected pair is not joined. An accepted pair gets the strongest weight of either word.
        """
        shape = (len(places), len(places))
        sources, targets, weights = self.edges
        matrix = sparse.csr_array((weights, (places[sources], places[targets])), shape)
        matrix = matrix.maximum(matrix.T)
        numbers = dict(zip(self.keys, places.tolist(), strict=True))
        decided = {}
        strongest = matrix.max(axis=1).toarray().ravel()
        for (first, second), accepted in decisions.items():
            if first in numbers and second in numbers:
                a, b = numbers[first], numbers[second]
                value = (max(strongest[[a, b]]) or 1) * accepted
                decided[a, b] = decided[b, a] = value
        if decided:
            pairs = tuple(np.array(list(decided)).T)
            matrix = matrix - matrix * sparse.csr_array((np.ones(len(decided)), pairs), shape)
            matrix = matrix + sparse.csr_array((list(decided.values()), pairs), shape)
        matrix.eliminate_zeros()
        matrix.sort_indices()
        return matrix


def of_draft(draft: Draft, options: ClusterOptions) -> Subgraph:
    """The whole graph of a draft that is still in memory."""
    lists = draft.lists
    prominence = list(map(_prominence, draft.words))
    edges = Edges(lists.sources, lists.targets, lists.values[options.column])
    return Subgraph(options, draft.keys, draft.texts, prominence, edges, range(len(draft.keys)))


def exported(
    database: Database, header: Header, stored: StoredTree, scope: Scope, options: ClusterOptions
) -> Subgraph:
    """The part of the stored graph that `scope` chooses, read by Cypher."""
    words = stored.words
    live = words.live()
    keys, texts = list(live), [word["text"] for word in live.values()]
    chosen: Sequence[int] = range(len(keys))
    paths: dict[int, tuple[str, ...]] = {}
    prefix: tree.Path = ()
    if scope != Scope():
        paths.update(enumerate(map(stored.paths().__getitem__, keys)))
    if scope.community:
        if not (chosen := [word for word, path in paths.items() if scope.community in path]):
            raise InputError(f"There is no community '{scope.community}'. See `kgt communities`.")
        prefix = paths[chosen[0]][: paths[chosen[0]].index(scope.community) + 1]
    elif paths:
        wanted = set(require(database, header, [scope.around] if scope.around else scope.words))
        for items in read_lists(database, header.name, [*wanted] if scope.around else []).values():
            wanted.update(item.word for item in items)
        chosen = [word for word, text in enumerate(texts) if text in wanted]
    edges = communities.export(database, header, words, keys, chosen, options.column)
    prominence = [_prominence(Word.of_node(node)) for node in live.values()]
    return Subgraph(options, keys, texts, prominence, edges, chosen, paths, prefix)


def _identify(groups: Sequence[np.ndarray], keys: np.ndarray, last: History | None) -> list[str]:
    """Each community's id: that of the last tree's community that it continues, or a new one."""
    inherited = last.continued(groups) if last else [None] * len(groups)
    taken, ids = set(inherited), []
    for members, id_ in zip(groups, inherited, strict=True):
        if id_ is None:
            text = "\n".join(sorted(keys[members].tolist()))
            while (id_ := blake2b(text.encode(), digest_size=6).hexdigest()) in taken:
                text += "\n"  # the community that first had these words has moved on
            taken.add(id_)
        ids.append(str(id_))
    return ids


def _prominence(word: Word) -> float:
    """How well a word would label a community: more so if it is frequent, a term and a noun."""
    merit = 0.001 + (word.termhood or 0.0) ** 3
    return math.log(2 + (word.count or 0)) ** 2 * merit * (1 if word.pos in (None, "noun") else 0.3)

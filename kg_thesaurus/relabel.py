"""The clustering step of a sync: export a subgraph, cluster it, write the labels back."""

import numpy as np
from scipy import sparse

from kg_thesaurus.clustering import methods, tree
from kg_thesaurus.clustering.greedy import modularity
from kg_thesaurus.errors import InputError
from kg_thesaurus.graph import communities
from kg_thesaurus.graph.communities import Community
from kg_thesaurus.graph.header import Header
from kg_thesaurus.graph.lease import Writer
from kg_thesaurus.graph.lists import read_lists
from kg_thesaurus.graph.owned import Nodes
from kg_thesaurus.graph.words import require
from kg_thesaurus.options import ClusterOptions, Scope
from kg_thesaurus.progress import Progress


class Subgraph:
    """The clusters of a community go inside it. Those of other words go at the top of the tree."""

    def __init__(self, writer: Writer, header: Header, words: Nodes, scope: Scope) -> None:
        self.writer, self.header, self.words = writer, header, words
        self.texts = {key: word["text"] for key, word in words.live().items()}
        self.keys = sorted(self.texts, key=self.texts.__getitem__)  # code points settle ties
        self.whole = scope == Scope()
        self.paths: dict[str, tree.Path] = {}
        self.prefix: tree.Path = ()
        self.chosen = self.keys if self.whole else self._select(scope)

    def cluster(self, options: ClusterOptions, progress: Progress) -> tuple[list[Community], float]:
        """The whole new tree, and the modularity of the subgraph's top level."""
        keys, chosen = self.keys, self.chosen
        with progress.stage("Exporting the graph"):
            weight = "chi2" if options.edge_weight == "chi2" else "score"
            matrix = communities.export(
                self.writer.database, self.header, self.words, chosen, weight
            )
        with progress.stage("Clustering"):
            matrix = methods.prepare(matrix, options)
            found = methods.cluster(matrix, options)
            paths = self.paths | {
                k: self.prefix + path for k, path in zip(chosen, found, strict=True)
            }
            counts = np.array([self.words.stored[key].get("count") or 0 for key in keys], float)
            ties = matrix if self.whole else _embedded(matrix, chosen, keys)
            branches = tree.branches([paths[key] for key in keys], ties, counts)
        tops = np.array([path[0] for path in found])
        if not matrix.nnz:
            progress.note("No edge joins these words, so each is a community by itself.")
        elif options.clusters not in (None, reached := len(set(tops))):
            progress.note(f"The edges allow {reached} clusters, not {options.clusters}.")
        named = [
            Community(
                [keys[i] for i in members.tolist()],
                level,
                parent,
                ", ".join(self.texts[keys[i]] for i in names),
            )
            for members, level, parent, names in branches
        ]
        return named, modularity(matrix, tops)

    def write(self, named: list[Community], progress: Progress) -> None:
        with progress.stage("Writing communities"):
            communities.write_tree(self.writer, self.words, named, relabel=self.whole)

    def _select(self, scope: Scope) -> list[str]:
        database, name = self.writer.database, self.header.name
        self.paths.update(communities.stored_paths(database, name, self.words))
        if scope.community:
            if not (chosen := [key for key in self.keys if scope.community in self.paths[key]]):
                raise InputError(
                    f"There is no community '{scope.community}'. See `kgt communities`."
                )
            path = self.paths[chosen[0]]
            self.prefix = path[: path.index(scope.community) + 1]
            return chosen
        texts = require(database, self.header, [scope.around] if scope.around else scope.words)
        if scope.around:
            texts += [item.word for item in read_lists(database, name, texts)[texts[0]]]
        wanted = set(texts)
        return [key for key in self.keys if self.texts[key] in wanted]


def _embedded(matrix: sparse.csr_array, chosen: list[str], keys: list[str]) -> sparse.csr_array:
    numbers = {key: number for number, key in enumerate(keys)}
    edges, places, size = matrix.tocoo(), np.array([numbers[key] for key in chosen]), len(keys)
    return sparse.csr_array((edges.data, (places[edges.row], places[edges.col])), (size, size))

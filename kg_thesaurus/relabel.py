"""The clustering step of a sync: export a subgraph, cluster it, write the labels back."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from kg_thesaurus.clustering import tree
from kg_thesaurus.clustering.greedy import modularity, newman
from kg_thesaurus.errors import InputError
from kg_thesaurus.graph import communities
from kg_thesaurus.graph.header import Header
from kg_thesaurus.graph.lease import Writer
from kg_thesaurus.graph.lists import read_lists
from kg_thesaurus.graph.owned import Nodes
from kg_thesaurus.graph.words import require
from kg_thesaurus.options import ClusterOptions, Scope
from kg_thesaurus.progress import Progress
from kg_thesaurus.workers import Workers


def relabel(
    writer: Writer,
    header: Header,
    words: Nodes,
    options: ClusterOptions,
    scope: Scope,
    progress: Progress,
) -> tuple[int, float]:
    """Gives the number of communities, and the modularity of the subgraph's top level.

    The clusters of a community go inside it. Those of other words go at the top of the tree.
    """
    database, live = writer.database, words.live()
    keys = sorted(live, key=lambda key: live[key]["text"])  # code-point order settles ties
    paths: dict[str, tree.Path] = {}
    chosen = keys
    prefix: tree.Path = ()
    if scope != Scope():
        paths.update(communities.stored_paths(database, header.name, words))
        chosen, prefix = _select(writer, header, words, keys, paths, scope)

    with progress.stage("Exporting the graph"):
        degree = header.edges // max(1, header.words)
        matrix = communities.export(database, header.name, words, chosen, options.edge_weight, degree)
    with progress.stage("Clustering"):
        if options.plain:
            found: Sequence[tree.Path] = [(i,) for i in newman(matrix, options.clusters).labels]
        else:
            found = tree.grow(matrix, options.clusters, Workers())
        tops = np.array([path[0] for path in found])
        paths.update((key, prefix + path) for key, path in zip(chosen, found, strict=True))
        counts = np.array([live[key].get("count") or 0 for key in keys], np.float64)
        ties = matrix if chosen is keys else _embedded(matrix, chosen, keys)
        branches = tree.branches([paths[key] for key in keys], ties, counts)
    if not matrix.nnz:
        progress.note("No edge joins these words, so each is a community by itself.")
    elif options.clusters not in (None, reached := len(set(tops))):
        progress.note(f"The edges allow {reached} clusters, not {options.clusters}.")

    with progress.stage("Writing communities"):
        named = [
            communities.Community(
                [keys[i] for i in members.tolist()],
                level,
                parent,
                ", ".join(live[keys[i]]["text"] for i in names),
            )
            for members, level, parent, names in branches
        ]
        communities.write_tree(writer, words, named, relabel=chosen is keys)
    return len(named), modularity(matrix, tops)


def _select(
    writer: Writer,
    header: Header,
    words: Nodes,
    keys: list[str],
    paths: dict[str, tree.Path],
    scope: Scope,
) -> tuple[list[str], tree.Path]:
    if scope.community:
        if not (chosen := [key for key in keys if scope.community in paths[key]]):
            raise InputError(f"There is no community '{scope.community}'. See `kgt communities`.")
        path = paths[chosen[0]]
        return chosen, path[: path.index(scope.community) + 1]
    texts = require(writer.database, header, [scope.around] if scope.around else scope.words)
    if scope.around:
        texts += [item.word for item in read_lists(writer.database, header.name, texts)[texts[0]]]
    wanted = set(texts)
    return [key for key in keys if words.stored[key]["text"] in wanted], ()


def _embedded(matrix: sparse.csr_array, chosen: list[str], keys: list[str]) -> sparse.csr_array:
    numbers = {key: number for number, key in enumerate(keys)}
    edges, places, size = matrix.tocoo(), np.array([numbers[key] for key in chosen]), len(keys)
    return sparse.csr_array((edges.data, (places[edges.row], places[edges.col])), (size, size))

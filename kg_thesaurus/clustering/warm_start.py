"""Raise modularity from an earlier clustering, and leave alone what would gain little.

Each earlier cluster gets an anchor: an extra node that never moves, and has no weight in the null
model. A member is tied to it by a share of its own edges' weight, the inertia, which it loses by
leaving. Single nodes move first, and then ever larger groups, as in the Leiden algorithm (Traag,
Waltman and van Eck 2019), so clusters can also split, merge and arise.
"""

import numpy as np
from scipy import sparse

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus.clustering.greedy import arrays
from kg_thesaurus.clustering.greedy_kernel import Arrays, root
from kg_thesaurus.clustering.refinement import contract, edges_within, move, renumbered


def resumed(
    matrix: sparse.csr_array, null_model: np.ndarray, homes: np.ndarray, inertia: float
) -> np.ndarray:
    """Labels as from `refined_newman`. `homes` has each node's earlier cluster, or -1."""
    size, placed = len(homes), np.flatnonzero(homes >= 0)
    earlier, anchors = np.unique(homes[placed], return_inverse=True)
    fixed, graph = len(earlier), arrays(matrix)
    labels = np.arange(fixed + size, dtype=np.int32)
    labels[fixed + placed] = anchors
    anchored = _anchored(graph, labels, fixed, inertia)
    labels = _improved(anchored, np.append(np.zeros(fixed), null_model), labels, fixed)
    return renumbered(_connected(graph, labels[fixed:]))


def _improved(graph: Arrays, masses: np.ndarray, labels: np.ndarray, fixed: int) -> np.ndarray:
    """Move nodes, then the groups that they form inside their clusters, then nodes again."""
    move(graph, masses, 1.0, labels, True, fixed)
    groups, apart = np.arange(len(labels), dtype=np.int32), labels.copy()
    apart[:fixed] = -1 - groups[:fixed]  # no group takes in an anchor
    move(edges_within(graph, apart), masses, 1.0, groups, True, fixed)
    up = renumbered(groups)
    if up.max() + 1 < len(labels):
        coarse = np.empty(up.max() + 1, np.int32)
        coarse[up] = renumbered(labels)
        smaller = contract(graph, up, np.argsort(up, kind="stable"))
        labels = _improved(smaller, np.bincount(up, masses), coarse, fixed)[up]
        move(graph, masses, 1.0, labels, True, fixed)
    return labels


@kernel
def _anchored(graph: Arrays, labels: np.ndarray, fixed: int, inertia: float) -> Arrays:
    """The graph after `fixed` anchors, which have no edges of their own as they never move."""
    indptr, indices, weights = graph
    room = len(indices) + len(labels)
    starts = np.zeros(len(labels) + 1, np.int64)
    targets, values = np.empty(room, np.int32), np.empty(room)
    size = 0
    for i in range(len(indptr) - 1):
        strength = 0.0
        for k in range(indptr[i], indptr[i + 1]):
            targets[size], values[size] = fixed + indices[k], weights[k]
            strength += weights[k]
            size += 1
        if labels[fixed + i] < fixed:
            targets[size], values[size] = labels[fixed + i], inertia * strength
            size += 1
        starts[fixed + i + 1] = size
    return starts, targets[:size], values[:size]


@kernel
def _connected(graph: Arrays, labels: np.ndarray) -> np.ndarray:
    """A label for each connected piece of each cluster."""
    indptr, indices, _ = graph
    parent = np.arange(len(labels)).astype(np.uint32)
    for i in range(len(labels)):
        for j in indices[indptr[i] : indptr[i + 1]]:
            if j < i and labels[j] == labels[i]:
                parent[root(parent, np.uint32(i))] = root(parent, np.uint32(j))
    for i in range(len(labels)):
        parent[i] = root(parent, np.uint32(i))
    return parent

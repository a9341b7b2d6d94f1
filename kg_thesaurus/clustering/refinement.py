"""Newman's method with multi-level refinement (Noack and Rotta 2009).

Greedy merging never undoes a bad merge. So the merges are replayed as a ladder of coarser and
coarser graphs, and on the way back down, each node of each graph moves to the cluster where it
gains most. The next cycle builds its ladder inside the clusters found so far.
"""

import numpy as np
from scipy import sparse

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus.clustering.greedy import NO_MATRIX, arrays, newman
from kg_thesaurus.clustering.greedy_kernel import Arrays, labels_after, merge

CYCLES = 4
HUB = 5000  # a node with this many neighbours is a hub
WORTHWHILE = 1e-3  # the least gain in Q for which another cycle is run


def refined_newman(
    matrix: sparse.csr_array,
    clusters: int | None = None,
    *,
    null_model: np.ndarray | None = None,
    thorough: bool = False,
) -> np.ndarray:
    """Cluster a symmetric matrix of weights. Gives labels, numbered by their lowest member.

    `clusters` fixes their number. `thorough` also refines the exact greedy result, and keeps the
    better. `null_model` has a value for each node: the weight expected between i and j is then
    null_model[i] · null_model[j], instead of modularity's d_i · d_j / 2m.
    """
    graph = arrays(matrix)
    if not matrix.data.any():
        return np.arange(matrix.shape[0], dtype=np.int32)
    degrees = matrix.sum(axis=1).astype(np.float64) if null_model is None else null_model
    total = degrees.sum() if null_model is None else 1.0
    if clusters is None and (up := _onto_hubs(matrix)) is not None:
        coarse, weights = contract(graph, up, np.argsort(up)), np.bincount(up, degrees)
        merges = merge(coarse, NO_MATRIX, weights, total, 0, True)
        labels = _cycles(coarse, weights, total, merges, True)[1][up]
        move(graph, degrees, total, labels, True, 0)
        return renumbered(labels)
    starts = [merge(graph, NO_MATRIX, degrees, total, clusters or 0, True)]
    if thorough:
        starts.insert(0, newman(matrix, clusters).merges)
    results = [_cycles(graph, degrees, total, merges, clusters is None) for merges in starts]
    return renumbered(max(results, key=lambda result: result[0])[1])


def _onto_hubs(matrix: sparse.csr_array) -> np.ndarray | None:
    """Group each hub with the small nodes that are most tied to it; None if there is no hub.

    Merging those one at a time would scan the hub's row for each, which is quadratic.
    """
    sizes = np.diff(matrix.indptr)
    if sizes.max() < HUB:
        return None
    best = np.asarray(matrix.argmax(axis=1)).ravel()
    joins = (sizes[best] >= HUB) & (sizes > 0) & (sizes < HUB // 100)
    return renumbered(np.where(joins, best, np.arange(len(sizes)))) if joins.any() else None


def renumbered(labels: np.ndarray) -> np.ndarray:
    """The same clusters, numbered from 0 in the order of their lowest members."""
    _, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first)).astype(np.int32)[inverse]


def within(matrix: sparse.csr_array, labels: np.ndarray) -> sparse.csr_array:
    """The edges whose two ends have one label."""
    return sparse.csr_array(
        edges_within(arrays(matrix), labels.astype(np.int32))[::-1], matrix.shape
    )


def _cycles(
    graph: Arrays, degrees: np.ndarray, total: float, merges: np.ndarray, free: bool
) -> tuple[float, np.ndarray]:
    """Refine the result of `merges` until Q stops rising. Gives Q and the labels."""
    n = len(degrees)
    labels, quality, inside = labels_after(merges, n), -1.0, graph
    for cycle in range(CYCLES):
        if cycle:
            merges = merge(inside, NO_MATRIX, degrees, total, 0, True)
        labels = _descend(graph, degrees, total, merges, labels, free)
        inside = edges_within(graph, labels)
        chance = (np.bincount(labels, degrees) ** 2).sum() / total
        before, quality = quality, (inside[2].sum() - chance) / (graph[2].sum() or 1)
        if quality - before < WORTHWHILE:
            break
    return quality, labels


def _descend(
    graph: Arrays,
    degrees: np.ndarray,
    total: float,
    merges: np.ndarray,
    labels: np.ndarray,
    free: bool,
) -> np.ndarray:
    """Replay `merges` as graphs of half the size each, and move nodes from the coarsest down."""
    n = len(degrees)
    rungs = [(graph, degrees, np.arange(n, dtype=np.int32))]
    done = 0
    while done < len(merges):
        done = min(len(merges), done + max(1, (n - done) // 2))
        below, weights, node_below = rungs[-1]
        node = labels_after(merges[:done], n)
        up = np.empty(len(weights), np.int32)
        up[node_below] = node
        members = np.argsort(up, kind="stable")
        rungs.append((contract(below, up, members), np.bincount(up, weights), node))
    for rung, weights, node in reversed(rungs):
        coarse = np.empty(len(weights), np.int32)
        coarse[node] = np.unique(labels, return_inverse=True)[1]
        move(rung, weights, total, coarse, free, 0)
        labels = coarse[node]
    return labels


@kernel
def edges_within(graph: Arrays, labels: np.ndarray) -> Arrays:
    """As `within`, on the arrays of a matrix."""
    indptr, indices, weights = graph
    starts, targets, values = np.zeros_like(indptr), np.empty_like(indices), np.empty_like(weights)
    size = 0
    for i in range(len(labels)):
        for k in range(indptr[i], indptr[i + 1]):
            if labels[indices[k]] == labels[i]:
                targets[size], values[size] = indices[k], weights[k]
                size += 1
        starts[i + 1] = size
    return starts, targets[:size], values[:size]


@kernel
def contract(graph: Arrays, up: np.ndarray, members: np.ndarray) -> Arrays:
    """The graph between groups, without loops. `members` are the nodes in the order of `up`."""
    indptr, indices, weights = graph
    groups = up[members[-1]] + 1
    starts = np.zeros(groups + 1, np.int64)
    targets, values, slot = np.empty_like(indices), np.empty_like(weights), np.full(groups, -1)
    size = 0
    for i in members:
        group = up[i]
        for k in range(indptr[i], indptr[i + 1]):
            other = up[indices[k]]
            if slot[other] >= starts[group]:
                values[slot[other]] += weights[k]
            elif other != group:
                slot[other], targets[size], values[size] = size, other, weights[k]
                size += 1
        starts[group + 1] = size
    return starts, targets[:size], values[:size]


@kernel
def move(
    graph: Arrays, degrees: np.ndarray, total: float, labels: np.ndarray, free: bool, fixed: int
) -> None:
    """Move nodes, but for the first `fixed`, while any gains.

    Unless `free`, the number of clusters stays as it is.
    """
    indptr, indices, weights = graph
    n = len(labels)
    mass, sizes, links = np.zeros(n), np.zeros(n, np.int64), np.zeros(n)
    for i in range(n):
        mass[labels[i]] += degrees[i]
        sizes[labels[i]] += 1
    unused = [c for c in range(n) if sizes[c] == 0]
    queue, waiting = np.arange(n), np.ones(n, np.bool_)
    head, tail = 0, n
    while head < tail:
        i = queue[head % n]
        head += 1
        waiting[i] = False
        own, share = labels[i], degrees[i] / total
        if i < fixed or (sizes[own] == 1 and not free):
            continue
        for k in range(indptr[i], indptr[i + 1]):
            links[labels[indices[k]]] += weights[k]
        best, gain = own, links[own] - share * (mass[own] - degrees[i]) + 1e-9 * degrees[i]
        for k in range(indptr[i], indptr[i + 1]):
            other = labels[indices[k]]
            if other != own and links[other] - share * mass[other] > gain:
                best, gain = other, links[other] - share * mass[other]
        for k in range(indptr[i], indptr[i + 1]):
            links[labels[indices[k]]] = 0
        if gain < 0 and free and sizes[own] > 1:
            best = unused.pop()
        if best == own:
            continue
        labels[i] = best
        mass[own], mass[best] = mass[own] - degrees[i], mass[best] + degrees[i]
        sizes[own], sizes[best] = sizes[own] - 1, sizes[best] + 1
        if sizes[own] == 0:
            unused.append(own)
        for j in indices[indptr[i] : indptr[i + 1]]:
            if not waiting[j] and labels[j] != best:
                waiting[j], queue[tail % n] = True, j
                tail += 1

"""The kernel of Newman's greedy agglomeration (Newman 2004; Clauset, Newman and Moore 2004).

A cluster goes by the number of its lowest member. The gain of a merge is kept as
w·2m − d_i·d_j, which is ΔQ·(2m)²/2: a whole number, and so exact, on an unweighted graph.

Unlike Clauset, Newman and Moore, it does not keep every gain current. A heap holds each cluster's
best merge as of its last scan. A pair's gain changes only when one of the two merges, and the
merged cluster is scanned at once, so the top of the heap bounds every gain. A cluster is scanned
again only when its entry reaches the top and names a partner that has changed.

Rows are either a dense matrix or runs in a pool, whose entries may name clusters that have since
merged; a scan adds those up.
"""

import heapq
from typing import Any

import numpy as np

from kg_thesaurus._runtime.compiled import kernel

Arrays = tuple[np.ndarray, ...]


@kernel
def root(parent: np.ndarray, node: int) -> int:
    """The cluster that a node is now in, by union-find with path halving."""
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node


@kernel
def _gather(rows: Arrays, parent: np.ndarray, i: int, j: int, to: int) -> Any:
    """Write row i, and row j unless it is i, at `to`, with one entry for each live cluster."""
    starts, ends, slot, targets, weights = rows
    first = end = np.uint32(to)  # unsigned indices need no check for wrapping
    for row in (i, j):
        theirs, amounts = targets[starts[row] : ends[row]], weights[starts[row] : ends[row]]
        for k in range(len(theirs)):
            target = theirs[k]
            if parent[target] != target:
                target = np.uint32(root(parent, target))
            at = slot[target]
            if first <= at < end and targets[at] == target:
                weights[at] += amounts[k]
            elif target != i:
                slot[target], targets[end], weights[end] = end, target, amounts[k]
                end = np.uint32(end + 1)
        if i == j:
            break
    ends[j] = starts[j]
    starts[i], ends[i] = to, end
    return np.int64(end)


@kernel
def _compact(rows: Arrays, parent: np.ndarray, placed: list[tuple[int, Any]]) -> Any:
    """Move the live rows to the start of the pool. `placed` has (cluster, start), by start."""
    free = kept = np.int64(0)
    for i, start in placed:
        if parent[i] == i and rows[0][i] == start < rows[1][i]:
            placed[kept], kept = (i, free), kept + 1
            free = _gather(rows, parent, i, i, free)
    while len(placed) > kept:
        placed.pop()
    return free


@kernel
def _best(
    i: int,
    targets: np.ndarray,
    weights: np.ndarray,
    degrees: np.ndarray,
    total: float,
    scaled: bool,
) -> tuple[float, Any]:
    """The highest gain of merging cluster i with a neighbour, and that neighbour or -1."""
    best, partner = -np.inf, np.int64(-1)
    for k in range(len(targets)):
        j = targets[k]
        gain = weights[k] * total - degrees[i] * degrees[j]
        if scaled:
            gain = gain * abs(gain) / (degrees[i] * degrees[j] + 1e-300)
        if gain >= best and weights[k] > 0 and (gain > best or j < partner):
            best, partner = gain, np.int64(j)
    return best, partner


@kernel
def merge(
    graph: Arrays, dense: np.ndarray, degrees: np.ndarray, total: float, floor: int, scaled: bool
) -> np.ndarray:
    """The merges, as rows (kept, absorbed), until none gains or, if `floor` > 0, that many remain.

    `graph` is CSR (indptr, indices, weights) and is ignored if `dense`, which is overwritten and
    has a zero diagonal, is not empty. With `scaled`, merges are taken in the order of ΔQ over the
    root of the two degrees (Noack and Rotta's significance), which keeps clusters balanced.
    """
    indptr, indices, data = graph
    n, free = len(degrees), len(indices)
    degrees = degrees.copy()
    targets, weights = np.empty(2 * free + 2 * n, np.uint32), np.empty(2 * free + 2 * n)
    for k in range(free):
        targets[k], weights[k] = indices[k], data[k]
    starts, ends = indptr[:-1].astype(np.int64), indptr[1:].astype(np.int64)
    rows = (starts, ends, np.zeros(n, np.uint32), targets, weights)
    parent, everyone = np.arange(n).astype(np.uint32), np.arange(n).astype(np.uint32)
    placed = [(i, starts[i]) for i in range(n)]
    changed = np.zeros(n, np.int64)  # the number of merges made when each cluster last changed
    merges = np.empty((n, 2), np.int32)
    made = 0
    heap = [(-np.inf, i, i, i, -1) for i in range(n)]  # (-gain, low, high, owner, made at scan)
    while heap and n - made > floor:
        priority, i, j, owner, scanned = heapq.heappop(heap)
        if priority >= 0 and floor == 0:
            break
        if scanned >= 0 and changed[owner] > scanned:
            continue
        if scanned >= max(changed[i], changed[j]):
            merges[made, 0], merges[made, 1] = i, j
            made += 1
            if len(dense):
                for k in range(n):
                    if dense[j, k] > 0:
                        dense[i, k] += dense[j, k]
                        dense[k, i], dense[k, j] = dense[i, k], 0
                dense[i, i] = 0
            elif free + 2 * n > len(targets):
                free = _compact(rows, parent, placed)
            parent[j], changed[i], changed[j], owner = i, made, made, i
            degrees[i] += degrees[j]
            if not len(dense):
                placed.append((i, free))
                free = _gather(rows, parent, i, j, free)
        elif not len(dense):
            _gather(rows, parent, owner, owner, starts[owner])
        if len(dense):
            gain, other = _best(owner, everyone, dense[owner], degrees, total, scaled)
        else:
            row = slice(starts[owner], ends[owner])
            gain, other = _best(owner, targets[row], weights[row], degrees, total, scaled)
        if other >= 0:
            heapq.heappush(heap, (-gain, min(owner, other), max(owner, other), owner, made))
    return merges[:made]


@kernel
def labels_after(merges: np.ndarray, n: int) -> np.ndarray:
    """Each node's cluster, numbered in the order of their lowest members."""
    parent = np.arange(n).astype(np.int32)
    for row in range(len(merges)):
        parent[merges[row, 1]] = merges[row, 0]
    labels = np.empty(n, np.int32)
    count = 0
    for node in range(n):
        if parent[node] == node:
            labels[node] = count
            count += 1
        else:
            labels[node] = labels[parent[node]]
    return labels

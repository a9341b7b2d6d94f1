"""A tree of communities, and the words that name each."""

from collections.abc import Sequence
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kg_thesaurus.clustering.greedy import modularity
from kg_thesaurus.clustering.history import History
from kg_thesaurus.clustering.refinement import refined_newman, renumbered, within
from kg_thesaurus.clustering.warm_start import resumed

LARGEST, SMALLEST = 40, 3  # a community with more words is divided, into parts of at least so many
SHARPNESS = 3  # below the top level, weights are raised to this power to favour strong edges
RESOLUTIONS = (4, 12)  # of the second and third levels, over the whole graph
THOROUGH_WORDS = 2000  # up to this size, the exact greedy result is refined too
DENSE_SHARE, FEWEST_TO_DIVIDE, CLEAR = 0.15, 15, 0.25  # see _distinct
LABEL_WORDS = 3
SLACK = 8  # by so many words a community must pass LARGEST to be divided, or made whole, anew
INERTIA, INNER_INERTIA = 0.02, 0.15  # see resuming.py: at the top level, and below it
STILL_ALIKE = 0.5  # if the top level is less like the last tree, that is no use as a start

Path = tuple[object, ...]  # a word's community at each level, from the top


class Branch(NamedTuple):
    """One community of the tree."""

    members: np.ndarray
    level: int  # 1 at the top
    parent: int  # its place in the list, or -1
    names: np.ndarray  # the members that make its label


def grow(matrix: sparse.csr_array, clusters: int | None, last: History | None = None) -> list[Path]:
    """Build the tree, and give each word's path. With `clusters`, one level of that many.

    With `last`, every level starts from that tree's, and changes only where that clearly gains.
    If the top level then has little in common with it, the tree is built afresh.
    """
    size = matrix.shape[0]
    if last and not clusters and matrix.data.any():
        degrees = matrix.sum(axis=1)
        labels = resumed(matrix, degrees / np.sqrt(degrees.sum()), last.tops, INERTIA)
    else:
        labels, last = refined_newman(matrix, clusters, thorough=size <= THOROUGH_WORDS), None
    if clusters:
        return [(label,) for label in labels.tolist()]
    if size <= THOROUGH_WORDS and matrix.nnz >= DENSE_SHARE * size**2:
        parts = [part for top in groups(labels) for part in _distinct(matrix, top)]
        for number, part in enumerate(parts):
            labels[part] = number
    if last and last.likeness(labels) < STILL_ALIKE:
        return grow(matrix, None)
    levels = _levels(matrix.power(SHARPNESS), labels, last)
    return list(map(tuple, np.column_stack(levels).tolist()))


def groups(labels: np.ndarray) -> list[np.ndarray]:
    """The members of each label, in the order of the labels."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1) if len(order) else []


def _distinct(matrix: sparse.csr_array, members: np.ndarray) -> list[np.ndarray]:
    """The members' own clusters if they are clear, or else the members whole.

    In a dense graph, as from a word list, modularity lumps small topics together however distinct
    they are: its resolution limit (Fortunato and Barthélemy 2007).
    """
    if len(members) < FEWEST_TO_DIVIDE:
        return [members]
    inner = matrix[members][:, members]
    labels = refined_newman(inner, thorough=True)
    clear = modularity(inner, labels) >= CLEAR
    return [members[part] for part in groups(labels)] if clear else [members]


def _levels(matrix: sparse.csr_array, labels: np.ndarray, last: History | None) -> list[np.ndarray]:
    """From the top level's labels on. All the large communities of a level are divided in one run.

    The first levels use the whole graph's null model, so that their communities are equally fine
    wherever they lie. Deeper ones take each community as a graph of its own.
    """
    levels, whole = [labels], matrix.sum(axis=1)
    words, divisible = np.arange(len(labels)), np.ones(len(labels), bool)
    for depth in count():
        parents = labels[words]
        homes, divided = last.parts(words, parents) if last else (parents, 0)
        large = divisible & (np.bincount(parents)[parents] > LARGEST - SLACK * divided)
        if not large.any():
            break
        words, parents, homes = words[large], parents[large], homes[large]
        matrix = within(matrix[large][:, large], parents)
        own = depth >= len(RESOLUTIONS)
        degrees = matrix.sum(axis=1) if own else whole[words]
        total = np.bincount(parents, degrees)[parents]
        if not own:
            total = np.maximum(total, whole.sum() / RESOLUTIONS[depth])
        null_model = degrees / np.sqrt(total + 1e-300)
        if last:
            parts = resumed(matrix, null_model, homes, INNER_INERTIA)
            if not own:
                waits = _too_fine(matrix, null_model, homes, parents)
                parts = renumbered(np.where(waits, -1 - parents, parts))
        else:
            parts = refined_newman(matrix, null_model=null_model)
        parts = _absorb_small(matrix, parts, parents)
        labels = labels.copy()
        labels[words] = labels.max() + 1 + parts
        levels.append(labels)
        divisible = (np.bincount(parts)[parts] < np.bincount(parents)[parents]) | (not own)
    return levels


def _too_fine(
    matrix: sparse.csr_array, null_model: np.ndarray, homes: np.ndarray, parents: np.ndarray
) -> np.ndarray:
    """A mask of the words whose community has a higher modularity whole than in its last parts."""
    placed = homes >= 0
    masses = null_model * placed
    parts = np.where(placed, homes, homes.max() + 1)
    others = np.bincount(parents, masses)[parents] - np.bincount(parts, masses)[parts]
    cut = (matrix @ placed - within(matrix, parts) @ placed) * placed
    return (np.bincount(parents, masses * others - cut) < -1e-9 * np.bincount(parents, cut))[
        parents
    ]


def _absorb_small(matrix: sparse.csr_array, parts: np.ndarray, parents: np.ndarray) -> np.ndarray:
    """A part that is too small joins the one it is most tied to, or else its largest sibling."""
    sizes = np.bincount(parts)
    members = sparse.csr_array((np.ones(len(parts)), (parts, np.arange(len(parts)))))
    small = np.flatnonzero(sizes < SMALLEST)
    ties = members[small] @ matrix @ (members.T * (sizes >= SMALLEST))
    ties.sort_indices()
    largest, order = np.empty(parents.max() + 1, np.int32), np.argsort(sizes[parts], kind="stable")
    largest[parents[order]] = parts[order]
    homes = np.empty(len(sizes), np.int32)
    homes[parts] = np.where(sizes[parts] < SMALLEST, largest[parents], parts)
    if len(small):
        tied = ties.sum(axis=1) > 0
        homes[small[tied]] = ties.argmax(axis=1)[tied]
    return renumbered(homes[parts])


def branches(
    paths: Sequence[Path], matrix: sparse.csr_array, prominence: np.ndarray
) -> list[Branch]:
    """The communities that the paths describe, parents first. An only child is its parent."""
    found: list[Branch] = []
    taken: set[frozenset[int]] = set()  # labels in use: a child does not repeat its parent's
    distinct: dict[Path, int] = {}
    leaves = np.array([distinct.setdefault(path, len(distinct)) for path in paths])
    place, ones = np.full(len(paths), -1), np.ones(len(paths))
    strength = matrix @ ones + 1e-12
    for depth in range(1, max(map(len, distinct), default=0) + 1):
        numbers: dict[Path, int] = {}
        labels = np.array([numbers.setdefault(p[:depth], len(numbers)) for p in distinct])[leaves]
        matrix = within(matrix, labels)
        # A good label is frequent, and has many strong edges, most of them inside.
        merit = ((matrix @ ones) ** 2 / strength + 1e-12) * prominence
        in_order, by_merit = np.argsort(labels, kind="stable"), np.lexsort((-merit, labels))
        for start, end in pairwise([0, *np.bincount(labels).cumsum().tolist()]):
            parent = int(place[in_order[start]])
            if parent < 0 or end - start < len(found[parent].members):
                members, best = in_order[start:end], by_merit[start:end]
                names = best[:LABEL_WORDS]
                if frozenset(names.tolist()) in taken and len(best) > LABEL_WORDS:
                    names = np.append(names[:-1], best[LABEL_WORDS])
                taken.add(frozenset(names.tolist()))
                level = found[parent].level + 1 if parent >= 0 else 1
                place[members] = len(found)
                found.append(Branch(members, level, parent, names))
    return found

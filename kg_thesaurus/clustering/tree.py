"""A tree of communities, and the words that name each."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kg_thesaurus.clustering.greedy import modularity
from kg_thesaurus.clustering.refinement import refined_newman, renumbered, within

LARGEST, SMALLEST = 40, 3  # a community with more words is divided, into parts of at least so many
SHARPNESS = 3  # below the top level, weights are raised to this power to favour strong edges
RESOLUTIONS = (4, 12)  # of the second and third levels, over the whole graph
THOROUGH_WORDS = 2000  # up to this size, the exact greedy result is refined too
DENSE_SHARE, FEWEST_TO_DIVIDE, CLEAR = 0.15, 15, 0.25  # see _distinct
LABEL_WORDS = 3

Path = tuple[object, ...]  # a word's community at each level, from the top


class Branch(NamedTuple):
    """One community of the tree."""

    members: np.ndarray
    level: int  # 1 at the top
    parent: int  # its place in the list, or -1
    names: np.ndarray  # the members that make its label


def grow(matrix: sparse.csr_array, clusters: int | None) -> list[Path]:
    """Build the tree, and give each word's path. With `clusters`, one level of that many."""
    size = matrix.shape[0]
    labels = refined_newman(matrix, clusters, thorough=size <= THOROUGH_WORDS)
    if clusters:
        return [(label,) for label in labels.tolist()]
    if size <= THOROUGH_WORDS and matrix.nnz >= DENSE_SHARE * size**2:
        parts = [part for top in groups(labels) for part in _distinct(matrix, top)]
        for number, part in enumerate(parts):
            labels[part] = number
    return list(map(tuple, np.column_stack(_levels(matrix.power(SHARPNESS), labels)).tolist()))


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


def _levels(matrix: sparse.csr_array, labels: np.ndarray) -> list[np.ndarray]:
    """From the top level's labels on. All the large communities of a level are divided in one run.

    The first levels use the whole graph's null model, so that their communities are equally fine
    wherever they lie. Deeper ones take each community as a graph of its own.
    """
    levels, whole = [labels], matrix.sum(axis=1)
    words, large = np.arange(len(labels)), np.bincount(labels)[labels] > LARGEST
    for depth in count():
        if not large.any():
            break
        words = words[large]
        parents = labels[words]
        matrix = within(matrix[large][:, large], parents)
        own = depth >= len(RESOLUTIONS)
        degrees = matrix.sum(axis=1) if own else whole[words]
        total = np.bincount(parents, degrees)[parents]
        if not own:
            total = np.maximum(total, whole.sum() / RESOLUTIONS[depth])
        null_model = degrees / np.sqrt(total + 1e-300)
        parts = _absorb_small(matrix, refined_newman(matrix, null_model=null_model), parents)
        labels = labels.copy()
        labels[words] = labels.max() + 1 + parts
        levels.append(labels)
        sizes = np.bincount(parts)[parts]
        large = (sizes > LARGEST) & ((sizes < np.bincount(parents)[parents]) | (not own))
    return levels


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
    taken: set[frozenset[int]] = (
        set()
    )  # labels in use, so that a child does not repeat its parent's
    place = np.full(len(paths), -1)
    rows = np.repeat(np.arange(len(paths)), np.diff(matrix.indptr))
    strength = np.bincount(rows, matrix.data, len(paths)) + 1e-12
    for depth in range(1, max(map(len, paths), default=0) + 1):
        numbers: dict[Path, int] = {}
        labels = np.array([numbers.setdefault(path[:depth], len(numbers)) for path in paths])
        inside = np.bincount(
            rows, matrix.data * (labels[rows] == labels[matrix.indices]), len(paths)
        )
        # A good label is frequent, and has many strong edges, most of them inside.
        merit = (inside**2 / strength + 1e-12) * prominence
        for members in groups(labels):
            parent = int(place[members[0]])
            if parent < 0 or len(members) < len(found[parent].members):
                best = members[np.argsort(-merit[members], kind="stable")[: LABEL_WORDS + 1]]
                names = best[:LABEL_WORDS]
                if frozenset(names.tolist()) in taken and len(best) > LABEL_WORDS:
                    names = np.delete(best, LABEL_WORDS - 1)
                taken.add(frozenset(names.tolist()))
                level = found[parent].level + 1 if parent >= 0 else 1
                place[members] = len(found)
                found.append(Branch(members, level, parent, names))
    return found

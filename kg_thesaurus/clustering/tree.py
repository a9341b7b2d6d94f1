"""A tree of communities, and the words that name each."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kg_thesaurus.clustering.greedy import modularity
from kg_thesaurus.clustering.refinement import refined_newman
from kg_thesaurus.workers import Workers

LARGEST = 40  # a community with more words is clustered again
# The resolutions of the second level and of deeper ones. A few broad parts read better than many.
SECOND, DEEPER = 0.5, 0.7
THOROUGH_WORDS = 2000
DENSE_SHARE, FEWEST_TO_DIVIDE, CLEAR = 0.15, 15, 0.25  # see _distinct
LABEL_WORDS = 3

Path = tuple[object, ...]  # a word's community at each level, from the top


class Branch(NamedTuple):
    members: np.ndarray
    level: int  # 1 at the top
    parent: int  # its place in the list, or -1
    names: np.ndarray  # the members that tell most about it


def grow(matrix: sparse.csr_array, clusters: int | None, workers: Workers) -> list[Path]:
    """Each word's path. With `clusters`, that many communities and no deeper levels."""
    size = matrix.shape[0]
    labels = refined_newman(matrix, clusters, thorough=size <= THOROUGH_WORDS)
    if clusters:
        return [(label,) for label in labels.tolist()]
    paths: list[Path] = [()] * size
    tops = groups(labels)
    if size <= THOROUGH_WORDS and matrix.nnz >= DENSE_SHARE * size**2:
        tops = [part for top in tops for part in _distinct(matrix, top)]
    sharp = matrix.power(2)  # inside a community all words are related; the strong ties tell
    subtrees = workers.threads(lambda top: list(_leaves(sharp, top, SECOND)), tops)
    for top, leaves in enumerate(subtrees):
        for path, members in leaves:
            for member in members.tolist():
                paths[member] = (top, *path)
    return paths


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


def _leaves(
    matrix: sparse.csr_array, members: np.ndarray, broad: float
) -> Iterator[tuple[Path, np.ndarray]]:
    if len(members) > LARGEST:
        inner = matrix[members][:, members]
        for resolution in (broad, 1.0):
            if len(parts := groups(refined_newman(inner, resolution=resolution))) > 1:
                for number, part in enumerate(parts):
                    for path, leaf in _leaves(inner, part, DEEPER):
                        yield (number, *path), members[leaf]
                return
    yield (), members


def branches(paths: Sequence[Path], matrix: sparse.csr_array, counts: np.ndarray) -> list[Branch]:
    """The communities that the paths describe, parents first. An only child is its parent."""
    found: list[Branch] = []
    place = np.full(len(paths), -1)
    rows = np.repeat(np.arange(len(paths)), np.diff(matrix.indptr))
    strength = np.bincount(rows, matrix.data, len(paths)) + 1e-12
    for depth in range(1, max(map(len, paths), default=0) + 1):
        numbers: dict[Path, int] = {}
        labels = np.array([numbers.setdefault(path[:depth], len(numbers)) for path in paths])
        inside = np.bincount(
            rows, matrix.data * (labels[rows] == labels[matrix.indices]), len(paths)
        )
        # A telling word is well known, and has many strong ties, most of them inside.
        telling = (inside**2 / strength + 1e-12) * np.log(2 + counts) ** 2
        for members in groups(labels):
            parent = int(place[members[0]])
            if parent < 0 or len(members) < len(found[parent].members):
                names = members[np.argsort(-telling[members], kind="stable")[:LABEL_WORDS]]
                level = found[parent].level + 1 if parent >= 0 else 1
                place[members] = len(found)
                found.append(Branch(members, level, parent, names))
    return found

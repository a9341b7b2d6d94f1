"""A taxonomy as the arrays that `depth` and `link` read."""

from collections.abc import Mapping, Sequence
from graphlib import TopologicalSorter

import numpy as np
from scipy import sparse

from kg_thesaurus.measures.evidence import Ancestry


def ancestry(
    size: int, senses: Mapping[int, Sequence[str]], parents: Mapping[str, Sequence[str]]
) -> Ancestry:
    """Find the ancestors of each word, and the depth of each concept.

    `senses` has the concepts of some of the `size` words, and `parents` those above each concept.
    Depth is counted along the longest way to a root.
    """
    depths: dict[str, int] = {}
    for concept in TopologicalSorter(parents).static_order():
        depths[concept] = 1 + max(map(depths.__getitem__, parents.get(concept, ())), default=0)
    numbers = {concept: number for number, concept in enumerate(depths)}
    rows = []
    for word, own in senses.items():
        seen: set[str] = set()
        level, steps = set(own), 1
        while level:
            rows += [(word, numbers[concept], steps) for concept in level]
            seen |= level
            level, steps = {up for concept in level for up in parents[concept]} - seen, steps + 1
    words, concepts, links = np.array(rows, np.int64).reshape(-1, 3).T
    matrix = sparse.csr_array((links * 1.0, (words, concepts)), (size, max(1, len(numbers))))
    return Ancestry(matrix, np.array(list(depths.values()) or [1], np.float64))

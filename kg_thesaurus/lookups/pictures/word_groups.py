"""Find the groups among the words of a picture."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from kg_thesaurus.clustering import tree
from kg_thesaurus.clustering.refinement import refined_newman
from kg_thesaurus.graph.fields import Related
from kg_thesaurus.lookups.pictures.model import Group

SHARPNESS = 2  # the words around a centre are all related, so only strong links tell groups apart


def groups(lists: Mapping[str, list[Related]], centre: str | None) -> list[Group]:
    """By Newman's method, the largest first. The centre, which would join them all, is left out."""
    words = [word for word in lists if word != centre]
    numbers = {word: number for number, word in enumerate(words)}
    weights = np.zeros((len(words), len(words)), np.float32)
    for word, number in numbers.items():
        for item in lists[word]:
            if item.word in numbers:
                weights[number, numbers[item.word]] = max(item.score, 0) ** SHARPNESS
    weights = np.maximum(weights, weights.T)
    found = []
    for members in tree.groups(refined_newman(sparse.csr_array(weights))) if weights.any() else []:
        if len(members) > 1:
            ties = weights[np.ix_(members, members)].sum(axis=1)
            own = [words[number] for number in members[np.argsort(-ties, kind="stable")]]
            found.append(Group(", ".join(own[: tree.LABEL_WORDS]), own))
    return sorted(found, key=lambda group: -len(group.words))

"""An encoder's vectors on a scale that does not depend on which encoder it is.

Only the order of an encoder's cosines means anything: all of E5's lie between 0.7 and 1. So the
mean vector is taken away, and the cosines are stretched to put a landmark in a fixed place.
"""

from typing import NamedTuple, Self

import numpy as np

from kg_thesaurus.measures.rows import dots
from kg_thesaurus.measures.topics import unit_rows

SAMPLE = 2000  # words, spread over the vocabulary
# The landmark is the cosine that a hundredth of a word's pairs pass, for the median word. This is
# where it is put, and about where it lies for the default encoder.
LANDMARK = 0.26
FEW = 200  # words are too few to show it


class Encoded(NamedTuple):
    """Each array has a row for each word."""

    vectors: np.ndarray  # of unit length; zero for a word that the encoder does not serve
    neighbours: np.ndarray  # the nearest words, with -1 for gaps
    landmark: float

    @classmethod
    def of(cls, vectors: np.ndarray, neighbours: np.ndarray) -> Self:
        """From the vectors as the encoder gave them."""
        served = np.flatnonzero(vectors.any(axis=1))
        centred = np.zeros_like(vectors)
        centred[served] = unit_rows(vectors[served] - vectors[served].mean(axis=0))
        if len(served) < FEW:
            return cls(centred, neighbours, LANDMARK)
        sample = centred[served[:: max(1, len(served) // SAMPLE)][:SAMPLE]]
        cosines = np.sort(sample[::5] @ sample.T, axis=1)
        landmark = np.median(cosines[:, -2 - len(sample) // 100])
        return cls(centred, neighbours, float(np.clip(landmark, 0.01, 0.99)))

    @property
    def served(self) -> np.ndarray:
        """A mask of the words that have a vector."""
        return np.asarray(self.vectors.any(axis=1))

    def closeness(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """The stretched cosine of each pair."""
        return np.interp(dots(self.vectors, a, b), [-1, 0, self.landmark, 1], [-1, 0, LANDMARK, 1])

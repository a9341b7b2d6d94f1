"""How close a query is to each document and each term, by an encoder."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kg_thesaurus.lookups.search.passage_vectors import PassageVectors
from kg_thesaurus.measures.topics import unit_rows

# How far the best passage is from the mean cosine towards 1, which is alike for most encoders.
# Below the first value nothing fits the query, and from the second something surely does.
FIT = (0.16, 0.26)


class Closeness(NamedTuple):
    """A query against a corpus. All but `passages` and `fit` are in standard deviations."""

    documents: np.ndarray  # by the best passage of each; NaN for one that has no vector
    passages: np.ndarray  # cosines
    terms: np.ndarray
    fit: float  # from 0 to 1: whether any passage is about the query


class Meanings:
    """The vectors of the passages of `size` documents, and of some terms."""

    def __init__(
        self,
        passages: PassageVectors,
        size: int,
        forms: Sequence[Sequence[str]],
        terms: np.ndarray,
    ) -> None:
        """`forms` has each term's spellings, its own text first."""
        self.passages, self.size, self.terms = passages, size, terms
        self.texts = [own[0] for own in forms]
        self.rows = {form.lower(): row for row, own in [*enumerate(forms)][::-1] for form in own}
        self._encoded, self._starts = np.unique(passages.documents, return_index=True)
        count = len(passages.documents)
        if count == len(self._encoded):
            self._wholes = passages.vectors
        else:
            parts = np.ones(count, np.float32), np.arange(count), np.append(self._starts, count)
            self._wholes = unit_rows(sparse.csr_array(parts) @ passages.vectors)

    def closeness(self, query: np.ndarray) -> Closeness:
        """For a query's vector."""
        cosines = self.passages.vectors @ query
        best, mean = np.maximum.reduceat(cosines, self._starts), cosines.mean()
        # Among a few passages, the best is too much of the mean to stand out from it.
        lead = (best.max() - mean) / (1 - mean + 1e-6) + 1 / len(cosines)
        fit = float(np.interp(lead, FIT, (0, 1)))
        return Closeness(self._by_document(best), cosines, standard(self.terms @ query), fit)

    def likeness(self, documents: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """Each document's closeness to a blend of some."""
        _, rows, own = np.intersect1d(self._encoded, documents, return_indices=True)
        return self._by_document(self._wholes @ (shares[own].astype("f4") @ self._wholes[rows]))

    def rows_of(self, document: int) -> slice:
        """The rows of a document's first passages."""
        return slice(*np.searchsorted(self.passages.documents, [document, document + 1]))

    def _by_document(self, values: np.ndarray) -> np.ndarray:
        found = np.full(self.size, np.nan, np.float32)
        found[self._encoded] = standard(values)
        return found


def standard(values: np.ndarray) -> np.ndarray:
    """In standard deviations from the mean."""
    return (values - values.mean()) / (values.std() + 1e-9)

"""`similarity`, how alike two words are used, and `score`, which adds how they occur together.

docs/methods.md explains each term. The weights were tuned on one half of each gold set.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.measures import association, contexts, topics
from kg_thesaurus.measures.rows import Term, cells, dots, shared

# Evidence of likeness, added up.
PROFILE, TOPIC, SPELLING, LISTED, CROWDING = 0.55, 0.56, 0.85, 0.22, 0.55
# Factors on that sum, as logarithms.
FRAME, FREQUENCY, NAME, COMPOUND = 2.2, 0.06, 0.08, 0.11
# What occurring together adds in `score`.
CHI2, STRENGTH, PMI = 0.14, 0.3, 0.005
# Without evidence, two everyday words are likelier to be related than rare names and compounds.
PRIOR = 0.015

# Words that share only grammar keep little; the rest comes with this much topic or spelling.
GRAMMAR_ALONE, SOME_TOPIC = 0.1, 0.25
SOFTNESS = 0.03  # below this the sum bends towards 0 instead of passing it
CROWD_SAMPLE, USUAL_CROWDING = 1500, 0.15


class Cooccurrence(NamedTuple):
    both: np.ndarray  # n(a, b)
    expectation: np.ndarray
    total: float  # S


class Lexical(NamedTuple):
    """What is known of each word without its contexts."""

    spelling: sparse.csr_array
    fingerprints: np.ndarray
    counts: np.ndarray
    is_name: np.ndarray
    is_compound: np.ndarray


@dataclass(frozen=True)
class Space:
    """Each field has a row for each word."""

    profiles: sparse.csr_array  # see contexts.py
    listed: sparse.csr_array  # by word too: how much the two are listed with each other
    spelling: sparse.csr_array
    topics: np.ndarray  # dense, from the words nearby
    frames: np.ndarray  # dense, from the grammar on each side
    crowding: np.ndarray  # a word in a crowd is near to anything
    fame: np.ndarray  # log frequency, about 0 for a well-known word
    is_name: np.ndarray
    is_compound: np.ndarray

    def similarity(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """From 0 to 1, for the pairs (a[i], b[i]). It is symmetric."""
        topic, spelling = dots(self.topics, a, b), shared(self.spelling, a, b, Term.PRODUCT)
        evidence = (
            PROFILE * np.sqrt(shared(self.profiles, a, b, Term.PRODUCT))
            + TOPIC * topic
            + SPELLING * spelling
            + LISTED * cells(self.listed, a, b)
            - CROWDING * (self.crowding[a] + self.crowding[b]) / 2
        )
        factor = np.exp(
            FRAME * (dots(self.frames, a, b) - 1)
            + FREQUENCY * (self.fame[a] + self.fame[b])
            - NAME * (self.is_name[a] != self.is_name[b])
            - COMPOUND * (self.is_compound[a] != self.is_compound[b])
        )
        factor *= np.interp(topic + spelling, (0, SOME_TOPIC), (GRAMMAR_ALONE, 1))
        return np.tanh(SOFTNESS * np.logaddexp(0, evidence / SOFTNESS) * factor)

    def score(
        self, a: np.ndarray, b: np.ndarray, similarity: np.ndarray, together: Cooccurrence
    ) -> np.ndarray:
        """From 0 to 1, given the pairs' similarity and counts."""
        both, expectation, total = together
        chi2 = np.nan_to_num(association.chi2(both, expectation))
        total, trust = max(total, np.e), both / (both + 1)
        plain_a, plain_b = (
            0.4 * self.fame[i] - 1.3 * self.is_name[i] - self.is_compound[i] for i in (a, b)
        )
        return np.tanh(
            np.arctanh(np.minimum(similarity, 1 - 1e-9))
            + CHI2 * trust * np.log1p(chi2) / np.log(total)
            + STRENGTH * np.sqrt(association.strength(both, chi2, total))
            + PMI * np.log1p(both / (np.nan_to_num(expectation) + 0.5))
            + PRIOR * np.exp(np.minimum(plain_a + plain_b + 0.7, 0))
        )


def build_space(
    profiles: sparse.csr_array,
    nearby: sparse.csr_array,
    frames: np.ndarray,
    lexical: Lexical,
    workers: Workers,
) -> Space:
    """From the three results of `contexts.profile_block`, for all words."""
    size, counts = len(frames), np.maximum(lexical.counts, 1).astype(np.float32)
    nearby.data *= np.repeat(counts**0.2, np.diff(nearby.indptr))  # frequent words are surer
    vectors = topics.embed(nearby, lexical.fingerprints[: nearby.shape[1]], workers)
    sample = vectors[np.lexsort(lexical.fingerprints.T[:4])[:CROWD_SAMPLE]].T.copy()

    def crowding(low: int) -> np.ndarray:
        squares = np.square(np.maximum(vectors[low : low + 1024] @ sample, 0))
        return (np.einsum("ij,ij->i", squares, squares) / sample.shape[1]) ** 0.25

    crowds = np.concatenate(list(workers.threads(crowding, range(0, size, 1024))))
    first = contexts.LISTED * profiles.shape[1] // contexts.TOPIC
    listed = profiles[:, first : first + size]
    listed.sort_indices()
    return Space(
        profiles,
        sparse.csr_array((listed * listed.T / np.float32(contexts.VIEW_SHARES[3])).sqrt()),
        lexical.spelling,
        vectors,
        topics.unit_rows(np.sqrt(frames.reshape(size, -1))),
        crowds - np.median(crowds) + USUAL_CROWDING,
        np.log(counts / np.median(counts)) - 1.5,
        lexical.is_name,
        lexical.is_compound,
    )

"""The vectors that describe each word, and the named features of a pair that come from them.

`weights.py` combines the features into `similarity`, how alike two words are used, and `score`,
which adds how they occur together. docs/methods.md explains each feature.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.measures import association, contexts, topics
from kg_thesaurus.measures.embeddings import Embeddings
from kg_thesaurus.measures.rows import Combine, cells, dots, shared
from kg_thesaurus.measures.weights import Features, Weights, shipped_weights

CHI2_HALF_COUNT = 1  # a pair seen this often keeps half of its log χ²
PMI_SMOOTHING = 0.5  # added to the expected count
# The prior favours everyday words over rare words, names and compounds. These are its logarithm's
# terms for each word, and its offset for the pair.
PRIOR_FREQUENCY, PRIOR_NAME, PRIOR_COMPOUND, PRIOR_OFFSET = 0.4, 1.3, 1.0, 0.7
SPELLING_TOPIC = 0.4  # shared spelling counts in full from this cosine of topics, and not at 0
FREQUENCY_POWER = 0.2  # a word's row counts in the SVD by this power of its frequency
WELL_KNOWN = 1.5  # the log of a well-known word's frequency over the median frequency
HUBNESS_SAMPLE = 1500  # the words that each word is compared with
MEDIAN_HUBNESS = 0.15  # every corpus's hubness is shifted to this median
SENSE_DIMENSIONS = 64
ROWS = 512  # in one task


class Cooccurrence(NamedTuple):
    """How often each pair of words shares a sentence, and how often it would by chance."""

    both: np.ndarray  # n(a, b)
    expectation: np.ndarray  # E
    total: float  # S


class Lexical(NamedTuple):
    """What is known of each word without its contexts."""

    spelling: sparse.csr_array
    fingerprints: np.ndarray
    counts: np.ndarray
    is_name: np.ndarray
    is_compound: np.ndarray
    pos: np.ndarray  # with names as nouns


@dataclass(frozen=True)
class Space:
    """The vectors and traits of a vocabulary. Each field has a row for each word.

    The methods take pairs of words as two arrays of row numbers, (a[i], b[i]).
    """

    profiles: sparse.csr_array  # words by contexts: positive PMI
    coordination: sparse.csr_array  # words by words: how strongly they appear as "A and B"
    spelling: sparse.csr_array  # words by kanji and runs of letters
    topics: np.ndarray  # unit vectors, from the words nearby
    frames: np.ndarray  # unit vectors, from the grammar on each side
    hubness: np.ndarray  # how near the word's topic is to that of words in general
    log_frequency: np.ndarray  # about 0 for a well-known word
    is_name: np.ndarray
    is_compound: np.ndarray
    pos: np.ndarray  # with names as nouns
    embeddings: Embeddings | None = None  # from an encoder

    def similarity(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """How alike the two words are used, from 0 to 1. It is symmetric."""
        features = self.similarity_features(a, b)
        return self._either(a, b, lambda weights: weights.similarity(features))

    def score(
        self, a: np.ndarray, b: np.ndarray, similarity: np.ndarray, together: Cooccurrence
    ) -> np.ndarray:
        """How related the two words are, from 0 to 1, given their similarity and counts."""
        features = self.association_features(a, b, together)
        return self._either(a, b, lambda weights: weights.score(similarity, features))

    def sense_vectors(self, workers: Workers) -> np.ndarray:
        """Short unit vectors of each word's topic, by the text and any encoder."""
        parts = [self.topics, *([self.embeddings.vectors] if self.embeddings else [])]
        joined = np.hstack(
            list(workers.threads(lambda part: topics.unit_rows(part - part.mean(axis=0)), parts))
        )
        return topics.principal(joined, contexts.TOPIC_WORDS, SENSE_DIMENSIONS, workers)

    def _either(
        self, a: np.ndarray, b: np.ndarray, value: Callable[[Weights], np.ndarray]
    ) -> np.ndarray:
        """By the weights with an encoder where it serves both words, and else by those without."""
        if self.embeddings is None:
            return value(shipped_weights())
        served = ~np.isnan(self.embeddings.hubness[a] + self.embeddings.hubness[b])
        both = value(shipped_weights(encoder=True))
        return both if served.all() else np.where(served, both, value(shipped_weights()))

    def similarity_features(self, a: np.ndarray, b: np.ndarray) -> Features:
        """The features that `similarity` weighs, by name."""
        topic = dots(self.topics, a, b)
        backed = np.clip(topic / SPELLING_TOPIC, 0, 1)
        spelling = shared(self.spelling, a, b, Combine.PRODUCT)
        features = {
            "profile": np.sqrt(shared(self.profiles, a, b, Combine.PRODUCT)),
            "topic": topic,
            "spelling": spelling * backed,
            "coordination": cells(self.coordination, a, b),
            "hubness": (self.hubness[a] + self.hubness[b]) / 2,
            "frame_distance": 1 - dots(self.frames, a, b),
            "log_frequency": self.log_frequency[a] + self.log_frequency[b],
            "pos_mismatch": self.pos[a] != self.pos[b],
            "name_mismatch": self.is_name[a] != self.is_name[b],
            "compound_mismatch": self.is_compound[a] != self.is_compound[b],
        }
        if self.embeddings is None:
            return features
        hubness = np.nan_to_num(self.embeddings.hubness[a] + self.embeddings.hubness[b]) / 2
        cosine = dots(self.embeddings.vectors, a, b)
        rarity = 1 / (1 + np.exp(np.minimum(self.log_frequency[a], self.log_frequency[b])))
        return features | {
            "encoder": cosine,
            "encoder_hubness": hubness,
            "encoder_on_rare": (cosine - hubness / 2) * rarity,
            "same_letters": spelling,  # the encoder takes these for the same meaning
        }

    def association_features(
        self, a: np.ndarray, b: np.ndarray, together: Cooccurrence
    ) -> Features:
        """The features that `score` adds to the similarity, by name."""
        both, expectation, total = together
        chi2 = np.nan_to_num(association.chi2(both, expectation))
        total = max(total, np.e)
        return {
            "log_chi2": both / (both + CHI2_HALF_COUNT) * np.log1p(chi2) / np.log(total),
            "strength": np.sqrt(association.strength(both, chi2, total)),
            "pmi": np.log1p(both / (np.nan_to_num(expectation) + PMI_SMOOTHING)),
            "prior": np.exp(np.minimum(self._log_prior(a) + self._log_prior(b) + PRIOR_OFFSET, 0)),
        }

    def _log_prior(self, words: np.ndarray) -> np.ndarray:
        return (
            PRIOR_FREQUENCY * self.log_frequency[words]
            - PRIOR_NAME * self.is_name[words]
            - PRIOR_COMPOUND * self.is_compound[words]
        )


def build_space(
    profiles: sparse.csr_array,
    nearby: sparse.csr_array,
    frames: np.ndarray,
    lexical: Lexical,
    workers: Workers,
) -> Space:
    """Make the Space from the three results of `contexts.profile_block`, stacked for all words."""
    size, counts = len(frames), np.maximum(lexical.counts, 1).astype(np.float32)
    nearby.data *= np.repeat(counts**FREQUENCY_POWER, np.diff(nearby.indptr))
    vectors = topics.embed(nearby, lexical.fingerprints[: nearby.shape[1]], workers)
    return Space(
        profiles=profiles,
        coordination=_coordination(profiles),
        spelling=lexical.spelling,
        topics=vectors,
        frames=topics.unit_rows(np.sqrt(frames.reshape(size, -1))),
        hubness=_hubness(vectors, lexical.fingerprints, workers),
        log_frequency=np.log(counts / np.median(counts)) - WELL_KNOWN,
        is_name=lexical.is_name,
        is_compound=lexical.is_compound,
        pos=lexical.pos,
    )


def _coordination(profiles: sparse.csr_array) -> sparse.csr_array:
    """The geometric mean of each word's weight in the other's coordination contexts."""
    first = contexts.COORDINATION * profiles.shape[1] // contexts.TOPIC
    one_way = profiles[:, first : first + profiles.shape[0]]
    one_way.sort_indices()
    share = np.float32(contexts.VIEW_SHARES[contexts.COORDINATION_VIEW])
    return sparse.csr_array((one_way * one_way.T / share).sqrt())


def _hubness(vectors: np.ndarray, fingerprints: np.ndarray, workers: Workers) -> np.ndarray:
    """The fourth-power mean of each word's positive cosines with a fixed sample of words."""
    sample = vectors[np.lexsort(fingerprints.T[:4])[:HUBNESS_SAMPLE]].T.copy()

    def block(low: int) -> np.ndarray:
        cosines = vectors[low : low + ROWS] @ sample
        squares = np.square(np.maximum(cosines, 0, out=cosines), out=cosines)
        return (np.einsum("ij,ij->i", squares, squares) / sample.shape[1]) ** 0.25

    means = np.concatenate(list(workers.threads(block, range(0, len(vectors), ROWS))))
    return means - np.median(means) + MEDIAN_HUBNESS

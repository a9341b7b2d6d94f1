"""What the finders of relations read, and what they give."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.measures.evidence import Evidence


class Suggestion(NamedTuple):
    """A relation between two words of the corpus, by their numbers."""

    a: int
    b: int  # the full form, the preferred term or the broader one; for opposites, either
    relation: str  # abbreviation, variant, synonym, broader or opposite
    confidence: float  # the chance that it is right
    sure: bool  # right at least nine times in ten, and safe to use unreviewed
    reason: str  # for a person to check
    sentence: int = -1  # the number of one that shows it


@dataclass(frozen=True)
class Material:
    """A whole corpus, once its lists are ranked."""

    corpus: Corpus
    evidence: Evidence
    # Each word's list, best first, as columns of pairs: word a lists word b.
    a: np.ndarray
    b: np.ndarray
    similarity: np.ndarray
    # By word, the encoder's unit vector. It is zero for a word in a language that the encoder does
    # not serve, and the array has no columns without an encoder.
    vectors: np.ndarray

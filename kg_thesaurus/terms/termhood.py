"""How much a word belongs to the field of a corpus, from 0 to 1.

It is a logistic model over named features, which `corpus/term_features.py` computes.
`scripts/fit_termhood.py` fits its weights.
"""

import json
from dataclasses import dataclass
from functools import cache
from importlib import resources

import numpy as np

FEATURES = (
    "frequency",  # log uses for each million tokens
    "specificity",  # the mean over its parts of log(frequency here / frequency in the language)
    "head_specificity",
    "least_specificity",
    "most_specificity",
    "general_frequency",  # of its commonest part, in the language
    "productivity",  # log of the number of longer terms that hold it
    "dispersion",  # log(sections of the corpus that use it / as many as chance would give)
    "repeated",  # the share of its uses that are in copied text
    "nominal",  # the share of its uses as a noun or noun phrase
    "whole",  # the share as a whole noun phrase
    "cohesion",  # of a multi-word term's parts
    "is_phrase",
    "extra_length",  # its parts beyond two
    "is_linked",  # as by "of"
    "has_adjective",
    "is_name",
    "has_name",
    "is_acronym",
    "is_verb",
    "is_adjective",
    "is_adverb",
    "has_sign",  # a digit, a mark other than a hyphen, or a capital inside, as in code
    "is_hyphenated",
    "is_short",
    "is_person",  # from here on they are not fitted
    "free",  # the share of its uses that follow no modifier or, for a single word, no number
    "reach",  # the chance that it is in READING tokens of the corpus, taken in chunks
)
FITTED = FEATURES[:-3]
# The lists of terms were made from texts of about this size. So a word that such a text would
# seldom hold is less of a term of the field, whatever else it is like.
READING, CHUNK = 50_000, 1000
FREE, FRAGMENT_ODDS = 0.3, 0.1  # a word that is less free is a unit, or part of longer terms
PERSON_ODDS = 0.1  # lists of terms count people among them; the editor of a thesaurus does not


@dataclass(frozen=True)
class Model:
    """By feature, three weights: for every word, and what a name and a phrase add to that."""

    weights: dict[str, list[float]]
    bias: float

    def __call__(self, features: np.ndarray) -> np.ndarray:
        """Each word's termhood, from a matrix of words by FEATURES."""
        weights = np.array([self.weights[name] for name in FITTED])
        is_person, free, reach = features[:, -3:].T
        logits = (features[:, : len(FITTED)] @ weights * classes(features)).sum(axis=1) + self.bias
        logits += np.log(PERSON_ODDS) * is_person + np.log(np.clip(free / FREE, FRAGMENT_ODDS, 1))
        return reach * (0.5 + 0.5 * np.tanh(logits / 2))


def classes(features: np.ndarray) -> np.ndarray:
    """Three columns, which say whether each word takes each of a feature's weights."""
    name, acronym, phrase = (
        features[:, FEATURES.index(f"is_{n}")] for n in ("name", "acronym", "phrase")
    )
    return np.column_stack([np.ones(len(features)), np.maximum(name, acronym), phrase])


@cache
def shipped_model() -> Model:
    """The model in this package's `termhood.json`."""
    text = (resources.files("kg_thesaurus.terms") / "termhood.json").read_text(encoding="utf-8")
    return Model(**json.loads(text))

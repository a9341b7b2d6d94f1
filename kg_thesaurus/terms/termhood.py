"""How much a word belongs to the field of a corpus, from 0 to 1.

It is a logistic model over named features, which `corpus/profiling.py` computes.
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
    "dispersion",  # log(stretches of text that use it / as many as chance would give)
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
    "has_sign",  # a digit or a mark other than a hyphen
    "is_hyphenated",
    "is_short",
    "phrase_frequency",  # `frequency` again, for multi-word terms
    "phrase_specificity",
)


@dataclass(frozen=True)
class Model:
    """A weight for each of FEATURES, by name, and a bias."""

    weights: dict[str, float]
    bias: float

    def __call__(self, features: np.ndarray) -> np.ndarray:
        """Each word's termhood, from a matrix of words by FEATURES."""
        logits = features @ np.array([self.weights[name] for name in FEATURES]) + self.bias
        return 0.5 + 0.5 * np.tanh(logits / 2)


@cache
def shipped_model() -> Model:
    """The model in this package's `termhood.json`."""
    text = (resources.files("kg_thesaurus.terms") / "termhood.json").read_text(encoding="utf-8")
    return Model(**json.loads(text))

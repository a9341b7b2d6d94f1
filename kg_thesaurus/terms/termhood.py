"""How much a word belongs to the field of a corpus, from 0 to 1.

A word is a term if its use in the text says so, or if its authors' marks do. Each of the two is a
logistic model over named features, which `corpus/term_features.py` computes.
`scripts/fit_termhood.py` fits their weights.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import Any

import numpy as np

TEXT = (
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
    "burstiness",  # log(passages that would hold it by chance / those that do)
    "outside",  # the share of its uses that are in no longer term
    "as_verb",  # the share of a noun's uses before a light verb, as in 利用する
    "is_unspaced",
    "is_loan",  # these three are a language's Traits
    "is_light",
    "is_colloquial",
)
MARKS = ("as_title", "as_heading", "as_bold", "as_term", "as_emphasis", "as_link", "as_interface")
AUTHORS = (  # what the authors' model weighs
    *MARKS,  # whether it has that Mark anywhere
    "labels",  # log of the times that it is a whole heading or label
    "code_share",  # of its uses
)
_SHAPE = ("is_adjective", "is_adverb", "has_sign")  # and these of TEXT
# The labelled texts have too few of these for a fit. Each is the odds that the feature brings.
ODDS = {
    "is_person": 0.1,  # lists of terms count people among them; the editor of a thesaurus does not
    "is_vague": 0.1,
    "generic": 0.3,  # see `generic`
    "furniture": 0.2,  # log(its uses in headings and labels / those in prose), if above 0
    "keyword": 0.1,  # log of how far its uses in blocks of code pass those in prose: "struct"
}
# These marks say outright that a phrase is a term. Each is the least that the authors' model gives.
DECLARED = {"as_glossary": 1, "as_index": 0.7, "as_defined": 0.7}
FEATURES = (
    *TEXT,
    *AUTHORS,
    *DECLARED,
    *ODDS,
    "free",  # the share of its uses after no modifier or number; of a name, in no longer name
    "reach",  # the chance that it is in READING tokens of the corpus, taken in chunks
)
# A word that a text of this size would seldom hold is less of a term of the field, whatever else it
# is like. That lowers only the text's evidence, so a rare term of a glossary stays high.
READING, CHUNK = 50_000, 1000
# Of two words that are as surely terms, the more used matters more: log odds for each log use.
FREQUENT, USUAL_FREQUENCY = 0.15, 5
AUTHORS_ALONE = (
    0.8  # the most that marks can give, which leaves the top to terms that are also used
)
FREE, FRAGMENT_ODDS = 0.3, 0.1  # a word that is less free is a unit, or part of longer terms

BEYOND_MANUALS = 2  # log of how much more a field uses its own words than any manual does

Columns = Iterator[tuple[str, np.ndarray]]


@dataclass(frozen=True)
class Logistic:
    """A weight for each column, by its name."""

    weights: dict[str, float]
    bias: float

    def logits(self, columns: Columns) -> np.ndarray:
        """The log odds of each row."""
        return np.asarray(sum(self.weights[name] * column for name, column in columns) + self.bias)


@dataclass(frozen=True)
class Model:
    """`text` weighs `text_columns`, and `authors` weighs `author_columns`."""

    text: Logistic
    authors: Logistic

    def __call__(self, features: np.ndarray) -> np.ndarray:
        """Each word's termhood, from a matrix of words by FEATURES."""
        named = _by_name(features)
        against = sum(np.log(odds) * named[name] for name, odds in ODDS.items())
        logits = self.text.logits(text_columns(features)) + against
        logits += FREQUENT * (named["frequency"] - USUAL_FREQUENCY)
        logits += np.log(np.clip(named["free"] / FREE, FRAGMENT_ODDS, 1))
        by_text = named["reach"] * _chance(logits)
        fitted = _chance(self.authors.logits(author_columns(features)) + against)
        declared = (named[name] * least for name, least in DECLARED.items())
        by_authors = np.max([fitted * is_marked(features), *declared], axis=0)
        return 1 - (1 - by_text) * (1 - AUTHORS_ALONE * by_authors)


def text_columns(features: np.ndarray) -> Columns:
    """Names, phrases and unspaced words add their own weights to those of TEXT."""
    named = _by_name(features)
    kinds = {
        "name": np.maximum(named["is_name"], named["is_acronym"]),
        "phrase": named["is_phrase"],
        "unspaced": named["is_unspaced"],
    }
    yield from ((name, named[name]) for name in (*TEXT, "code_share"))
    yield from ((f"{name} of {kind}", named[name] * kinds[kind]) for kind in kinds for name in TEXT)


def author_columns(features: np.ndarray) -> Columns:
    """They count only for words that are marked."""
    return ((name, features[:, FEATURES.index(name)]) for name in (*AUTHORS, *_SHAPE))


def is_marked(features: np.ndarray) -> np.ndarray:
    """A mask of the words that have any of the MARKS."""
    return features[:, [FEATURES.index(name) for name in MARKS]].sum(axis=1) > 0


def generic(keys: Sequence[str], frequency: np.ndarray) -> np.ndarray:
    """From 0 to BEYOND_MANUALS: high for "value" and "default", which every manual uses much.

    So "table" is generic in most texts, but not in one on databases.
    """
    usual = _shipped("manual_words.json")
    beyond = frequency - [usual.get(key, -99) for key in keys]
    return np.clip(BEYOND_MANUALS - beyond, 0, BEYOND_MANUALS)


def _by_name(features: np.ndarray) -> dict[str, np.ndarray]:
    return dict(zip(FEATURES, features.T, strict=True))


def _chance(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def shipped_model() -> Model:
    """The model in this package's `termhood.json`."""
    return Model(**{name: Logistic(**own) for name, own in _shipped("termhood.json").items()})


@cache
def _shipped(file: str) -> Any:
    return json.loads((resources.files("kg_thesaurus.terms") / file).read_text(encoding="utf-8"))

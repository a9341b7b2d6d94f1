"""From a pair's features to the chance that a relation holds.

Each model averages the log odds of a logistic model and of boosted trees. There is one for each
relation and each set of sources that a pair may have. `scripts/fit_relations.py` fits them.
"""

from collections.abc import Mapping
from functools import cache
from importlib import resources
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus.relations.inputs import RelationInputs

FILE = "models.npz"
# A feature's name starts with `encoder` or `wordnet` if it needs that source.
VARIANTS = (
    (),
    ("wordnet",),
    ("encoder",),
    ("encoder", "wordnet"),
    ("unspaced",),
    ("unspaced", "encoder"),
)
DEPTH = 4
HOPELESS = -4.0  # at these log odds from the logistic model, the trees are not asked
LEAST_SURE = 0.8
ROWS = 20_000  # at a time


class Model(NamedTuple):
    """The trees are complete, and each has its nodes in the order of a heap."""

    names: np.ndarray  # of the features
    asked: np.ndarray  # trees by nodes: the feature that each compares
    weights: np.ndarray  # of the logistic model, and its bias
    limits: np.ndarray  # trees by nodes: above this, a pair goes to the right
    leaves: np.ndarray  # trees by leaves
    sure: np.floating  # the confidence from which it was right nine times in ten

    def chances(self, values: np.ndarray) -> np.ndarray:
        """For a row of features for each pair."""
        return np.asarray(
            expit(_log_odds(values, self.weights, self.asked, self.limits, self.leaves))
        )


def stored_name(relation: str, sources: tuple[str, ...], part: str) -> str:
    """That of a model's array in the file."""
    return "-".join((relation, *sources, part))


@cache
def _model(relation: str, sources: tuple[str, ...]) -> Model:
    with (resources.files(__package__) / FILE).open("rb") as file, np.load(file) as saved:
        return Model(*(saved[stored_name(relation, sources, part)] for part in Model._fields))


def judge(
    relation: str,
    inputs: RelationInputs,
    a: np.ndarray,
    b: np.ndarray,
    features: Mapping[str, np.ndarray],
) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's confidence, by the model that suits its words, and whether that may be sure."""
    nothing = np.zeros(inputs.corpus.size, bool)
    unspaced = np.array([grammar.unspaced for grammar in inputs.corpus.word_grammars])
    encoded = inputs.encoder.served if inputs.encoder else nothing
    english = inputs.senses.served if inputs.senses else nothing
    has = {"unspaced": unspaced[a] | unspaced[b], "encoder": encoded[a] & encoded[b]}
    has["wordnet"] = english[a] & english[b]
    features = {**features, "unspaced": has["unspaced"]}
    confidence, is_sure = np.zeros(len(a)), np.zeros(len(a), bool)
    for sources in VARIANTS:
        chosen = np.flatnonzero(np.all([own == (name in sources) for name, own in has.items()], 0))
        for low in range(0, len(chosen), ROWS):
            model, rows = _model(relation, sources), chosen[low : low + ROWS]
            values = np.array([features[name][rows] for name in model.names], np.float32)
            confidence[rows] = model.chances(np.ascontiguousarray(values.T)).round(3)
            is_sure[rows] = confidence[rows] >= model.sure
    return confidence, is_sure


@kernel
def _log_odds(
    values: np.ndarray,
    weights: np.ndarray,
    asked: np.ndarray,
    limits: np.ndarray,
    leaves: np.ndarray,
) -> np.ndarray:
    odds = np.empty(len(values))
    for i in range(len(values)):
        row, linear, boosted = values[i], weights[-1], 0.0
        for k in range(len(row)):
            linear += weights[k] * row[k]
        for tree in range(len(asked) if linear > HOPELESS else 0):
            node = 0
            for _ in range(DEPTH):
                node = 2 * node + 1 + (row[asked[tree, node]] > limits[tree, node])
            boosted += leaves[tree, node - asked.shape[1]]
        odds[i] = (linear + boosted) / 2 if linear > HOPELESS else linear
    return odds

"""The ranking's weights, and how they combine named features into `similarity` and `score`.

`space.py` computes the features. `weights.json` has a weight for each, and
`scripts/fit_ranking.py` fits them. To add a feature, compute it under a new name in `space.py`,
give that name a start in the script, and fit again.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cache
from importlib import resources
from typing import Any, Self

import numpy as np

# Two words that share neither topic nor spelling keep GRAMMAR_ALONE of their similarity. The
# share rises to all of it where those two cosines add up to FULL_TOPIC.
GRAMMAR_ALONE, FULL_TOPIC = 0.1, 0.25
FILES = {False: "weights.json", True: "weights_encoder.json"}  # by whether there is an encoder
SOFTNESS = 0.03  # the width of the softplus that keeps the evidence above 0
HIGHEST_SIMILARITY = 1 - 1e-9  # keeps arctanh finite


Features = Mapping[str, Any]  # by name: an array with a value for each pair


@dataclass(frozen=True)
class Weights:
    """A weight for each feature, by name."""

    evidence: dict[str, float]  # their sum is the evidence that two words are alike
    factors: dict[str, float]  # their sum is the logarithm of a factor on that evidence
    association: dict[str, float]  # their sum is what `score` adds to `similarity`

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Read weights in the form of `weights.json`."""
        return cls(**json.loads(text))

    def to_json(self) -> str:
        """The weights in the form of `weights.json`."""
        return json.dumps(asdict(self), indent=2) + "\n"

    def similarity(self, features: Features) -> np.ndarray:
        """Each pair's similarity, from 0 to 1, given its `Space.similarity_features`."""
        evidence = _weighted_sum(self.evidence, features)
        factor = np.exp(_weighted_sum(self.factors, features))
        topical = features["topic"] + features["spelling"]
        if "encoder" in self.evidence:
            topical = np.maximum(topical, features["encoder"] / 2)
        factor *= np.interp(topical, (0, FULL_TOPIC), (GRAMMAR_ALONE, 1))
        return np.tanh(SOFTNESS * np.logaddexp(0, evidence / SOFTNESS) * factor)

    def score(self, similarity: np.ndarray, features: Features) -> np.ndarray:
        """Each pair's score, from 0 to 1, given its similarity and `Space.association_features`."""
        start = np.arctanh(np.minimum(similarity, HIGHEST_SIMILARITY))
        return np.tanh(_weighted_sum(self.association, features, start))


@cache
def shipped_weights(*, encoder: bool = False) -> Weights:
    """The weights that every sync and lookup uses, for the text alone or with an encoder."""
    file = resources.files("kg_thesaurus.measures") / FILES[encoder]
    return Weights.from_json(file.read_text(encoding="utf-8"))


def _weighted_sum(weights: Mapping[str, float], features: Features, start: Any = 0) -> np.ndarray:
    return sum((weight * features[name] for name, weight in weights.items()), start)

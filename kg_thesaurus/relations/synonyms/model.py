"""From a pair's features to the chances that it is of synonyms, or of opposites.

`weights.json` has two models, with the encoder and from the text alone. Each gives a
feature two weights, for the log odds of either relation against neither. `scripts/fit_synonyms.py`
fits them.
"""

import json
from functools import cache
from importlib import resources

import numpy as np

from kg_thesaurus.relations.synonyms.features import SynonymCandidates

WEIGHTS_FILE = "weights.json"


@cache
def _models() -> dict[str, dict[str, list[float]]]:
    file = resources.files(__package__) / WEIGHTS_FILE
    return json.loads(file.read_text(encoding="utf-8"))


def chances(found: SynonymCandidates, support: np.ndarray | float = 0) -> np.ndarray:
    """Two rows, for synonyms and for opposites. `support` adds to the log odds of synonyms."""
    sums = np.zeros((2, len(found.pairs)))
    for model, used in (("encoder", found.encoded), ("text", ~found.encoded)):
        rows = np.flatnonzero(used)
        weights = _models()[model]
        values = np.array([found.features[name][rows] for name in weights], np.float32)
        sums[:, rows] = np.einsum("fr,fp->rp", np.array(list(weights.values())), values)
    sums[0] += support
    odds = np.exp(np.minimum(sums, 50))
    return odds / (1 + odds.sum(axis=0))

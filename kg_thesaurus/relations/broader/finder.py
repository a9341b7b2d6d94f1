"""Broader terms, from the heads of compounds, patterns in the text and what like words have.

The confidence is a logistic model over the features of `features.py`.
`scripts/fit_broader.py` fits its weights.
"""

import json
from functools import cache, reduce
from importlib import resources

import numpy as np
from scipy.special import expit

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus.measures.occurrences import Text
from kg_thesaurus.relations.broader import heads as broader_heads
from kg_thesaurus.relations.broader.features import (
    CLOSED,
    INFERRED,
    OPEN,
    PATTERN,
    BroaderCandidates,
    candidates,
)
from kg_thesaurus.relations.broader.reasons import reasons
from kg_thesaurus.relations.inputs import Chunk, RelationInputs
from kg_thesaurus.relations.relation import Findings, Relation

LEAST_CONFIDENCE = 0.25
# What the text mainly says a word is deserves an editor's look even at a low confidence.
STATED_SHARE, LEAST_STATED = 0.3, 0.05
SURE = 0.9
MOST = 3  # for one word

Weights = dict[str, list[float]]  # by feature, one for each of features.KINDS


@cache
def shipped_weights() -> dict[str, Weights]:
    """The models `encoder`, `text` (which needs none) and `unspaced`."""
    file = resources.files(__package__) / "weights.json"
    return dict(json.loads(file.read_text(encoding="utf-8")))


def find(inputs: RelationInputs) -> Findings:
    """Each word's likeliest broader terms, the best first. They may form cycles."""
    found = candidates(inputs)
    confidence = confidences(inputs, found).round(3)
    sure = (confidence >= SURE) & _safe(found)
    for i in np.flatnonzero(sure & (found.kind == OPEN)).tolist():
        sure[i] = not broader_heads.doubtful(inputs.corpus, found.a[i], found.b[i])
    stated = found.features["stated_share"] >= STATED_SHARE
    order = np.flatnonzero(confidence >= np.where(stated, LEAST_STATED, LEAST_CONFIDENCE))
    order = order[np.lexsort((-confidence[order], found.a[order]))]
    words = found.a[order]
    order = order[np.arange(len(order)) - np.searchsorted(words, words) < MOST]
    a, b, match = found.a[order], found.b[order], found.match[order]
    uses = np.where(np.isin(found.kind[order], [OPEN, CLOSED]), _first_uses(inputs)[a], -1)
    sentences = np.where(match >= 0, np.append(found.matches.sentence, -1)[match], uses)
    columns = (column.tolist() for column in (a, b, confidence[order], sure[order], sentences))
    why = reasons(inputs.corpus, found, order)
    return {
        Relation(a, b, "broader", chance, safe, reason): sentence
        for a, b, chance, safe, sentence, reason in zip(*columns, why, strict=True)
    }


def confidences(inputs: RelationInputs, found: BroaderCandidates) -> np.ndarray:
    """The chance that each pair is right, by the model that suits its two words."""
    unspaced = np.array([grammar.unspaced for grammar in inputs.corpus.word_grammars])
    encoded = np.asarray(inputs.vectors.any(axis=1))
    spaced = np.where(encoded[found.a] & encoded[found.b], 1, 2)
    models = np.where(unspaced[found.a] | unspaced[found.b], 0, spaced)
    logits = np.zeros(len(found.a))
    for number, name in enumerate(("unspaced", "encoder", "text")):
        if len(rows := np.flatnonzero(models == number)):
            own = rows if len(rows) < len(logits) else slice(None)  # which copies nothing
            kinds = found.kind[own]
            for feature, weights in shipped_weights()[name].items():
                logits[own] += np.array(weights)[kinds] * found.features[feature][own]
    # For unspaced words, inference from like words is mostly wrong, and has too little gold to fit.
    return np.where((models == 0) & (found.kind == INFERRED), 0, expit(logits))


def _safe(found: BroaderCandidates) -> np.ndarray:
    """The pairs whose evidence is of a kind that can go unreviewed."""
    features = found.features
    doubts = ("denied", "gapped", "shorter_head", "broader_is_name", "broader_is_acronym")
    named = (features["narrower_is_name"] > 0) & (found.match < 0)  # Stamford Bridge is no bridge
    plain = ~np.any([features[name] for name in doubts], axis=0)
    return np.isin(found.kind, [OPEN, PATTERN]) & plain & ~named


def _first_uses(inputs: RelationInputs) -> np.ndarray:
    """By word: the first sentence in which it stands whole, or -1."""
    return reduce(lambda early, late: np.where(early >= 0, early, late), inputs.scan(_firsts))


def _firsts(chunk: Chunk) -> np.ndarray:
    return _firsts_from(chunk.text, chunk.passages[0], chunk.passages[-1])


@kernel
def _firsts_from(text: Text, low: int, high: int) -> np.ndarray:
    firsts = np.full(len(text.counts), -1)
    for s in range(high - 1, low - 1, -1):
        for i in range(text.sentences[s], text.sentences[s + 1]):
            firsts[text.tokens[i]] = s
    return firsts

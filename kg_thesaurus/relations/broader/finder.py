"""Broader terms: from the heads of compounds, the text's wording and structure, and WordNet."""

import numpy as np

from kg_thesaurus.relations import models
from kg_thesaurus.relations.broader.features import (
    CLOSED,
    INFERRED,
    OPEN,
    BroaderCandidates,
    candidates,
)
from kg_thesaurus.relations.broader.reasons import reasons
from kg_thesaurus.relations.inputs import RelationInputs
from kg_thesaurus.relations.relation import Findings, Relation

# A word's best link, and that to its own head, are worth an editor's look at a lower confidence.
LEAST_CONFIDENCE, LEAST_BEST, LEAST_HEAD = 0.5, 0.3, 0.08
# So is what the text mainly says a word is, twice or more. These are values of two features.
REPEATED, STATED_SHARE = 1.0, 0.3
MOST = 3  # for one word


def find(inputs: RelationInputs) -> Findings:
    """Each word's likeliest broader terms, the best first. They may form cycles."""
    found = candidates(inputs)
    confidence, sure = models.judge("broader", inputs, found.a, found.b, found.features)
    rows = _worth_a_look(inputs, found, confidence)
    sure &= _may_go_unreviewed(found)
    columns = (own[rows].tolist() for own in (found.a, found.b, confidence, sure))
    why = reasons(inputs.corpus, found, rows)
    return {
        Relation(a, b, "broader", chance, is_sure, reason): sentence
        for a, b, chance, is_sure, (reason, sentence) in zip(*columns, why, strict=True)
    }


def _worth_a_look(
    inputs: RelationInputs, found: BroaderCandidates, confidence: np.ndarray
) -> np.ndarray:
    features = found.features
    is_repeated = (features["stated"] >= REPEATED) & (features["stated_share"] >= STATED_SHARE)
    rows = np.flatnonzero((confidence >= LEAST_HEAD) | is_repeated)
    rows = rows[np.lexsort((-confidence[rows], found.a[rows]))]
    words, kinds = found.a[rows], found.kind[rows]
    rank = np.arange(len(rows)) - np.searchsorted(words, words)
    # In Japanese a last character is often a head, and what is merely inferred is mostly wrong.
    unspaced = np.array([grammar.unspaced for grammar in inputs.corpus.word_grammars])[words]
    is_head = (found.head[words] == found.b[rows]) | (unspaced & (kinds == CLOSED))
    is_best = (rank == 0) & ~(unspaced & (kinds == INFERRED))
    is_likely = confidence[rows] >= np.where(is_best, LEAST_BEST, LEAST_CONFIDENCE)
    is_likely |= is_repeated[rows]
    return rows[np.where(is_head, features["denied"][rows] == 0, is_likely & (rank < MOST))]


def _may_go_unreviewed(found: BroaderCandidates) -> np.ndarray:
    """Not a name under its head (Stamford Bridge is no bridge), nor what is only inferred."""
    features = found.features
    doubts = ("denied", "gapped", "broader_is_name", "broader_is_acronym")
    is_stated = (found.match >= 0) | (found.classed >= 0) | (features.get("wordnet_above", 0) > 0)
    by_head = (found.kind == OPEN) & (features["narrower_is_name"] + features["doubtful"] == 0)
    is_plain = ~np.any([features[name] for name in doubts], axis=0) & (found.kind != CLOSED)
    return np.asarray(is_plain & (is_stated | by_head))

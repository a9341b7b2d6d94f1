"""Find synonyms, variants and opposites, each with a confidence and a reason."""

from collections import Counter

import numpy as np

from kg_thesaurus.relations import models
from kg_thesaurus.relations.inputs import RelationInputs
from kg_thesaurus.relations.relation import Findings, Relation
from kg_thesaurus.relations.synonyms.features import SynonymCandidates, candidates
from kg_thesaurus.relations.synonyms.hints import hints
from kg_thesaurus.relations.synonyms.pairs import Parts, among, decode, of_list
from kg_thesaurus.relations.synonyms.reasons import reasons
from kg_thesaurus.relations.synonyms.variants import variants

# An editor reads as far as is worth it, so the list of synonyms goes a long way down: twice as far
# between the field's terms as between other words, and to the end for what the text says outright.
LEAST_SYNONYM, FIELD_TERM, STATED = 0.14, 0.15, 0.4
LEAST_OPPOSITE = 0.4
MOST_PER_WORD = 5


def find(inputs: RelationInputs) -> Findings:
    """The likeliest relations first. `word2` is the more frequent term."""
    if inputs.corpus.size < 2:
        return {}
    parts, hinted = Parts(inputs.corpus.vocabulary), hints(inputs)
    found = dict.fromkeys(variants(inputs, parts), -1)
    pool = candidates(inputs, parts, hinted)
    b, a = decode(pool.pairs)
    same, surely_same = models.judge("synonym", inputs, a, b, pool.features)
    opposed, surely_opposed = models.judge("opposite", inputs, a, b, pool.features)
    termhood = np.array(inputs.corpus.vocabulary.termhood)
    least = LEAST_SYNONYM / np.where(np.minimum(termhood[a], termhood[b]) >= FIELD_TERM, 2, 1)
    is_opposite, is_stated = (
        opposed > np.maximum(same, LEAST_OPPOSITE),
        pool.features["alias_whole"] >= STATED,
    )
    confidence = np.where(is_opposite, opposed, np.maximum(same, least * is_stated))
    sure = np.where(is_opposite, surely_opposed, surely_same & _may_go_unreviewed(pool))
    settled = among(of_list([each.words for each in found]), pool.pairs)
    rows = _best(np.flatnonzero((confidence >= least) & ~settled), confidence, a, b)
    columns = (own[rows].tolist() for own in (a, b, is_opposite, confidence, sure))
    why = reasons(inputs, pool, hinted, rows, is_opposite[rows])
    for x, y, opposite, chance, is_sure, (reason, sentence) in zip(*columns, why, strict=True):
        found[Relation(x, y, "opposite" if opposite else "synonym", chance, is_sure, reason)] = (
            sentence
        )
    return found


def _best(rows: np.ndarray, confidence: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Of these rows, in order, each word's first, and others up to MOST_PER_WORD a word."""
    rows, kept, taken = rows[np.argsort(-confidence[rows], kind="stable")], [], Counter[int]()
    for row, x, y in zip(rows.tolist(), a[rows].tolist(), b[rows].tolist(), strict=True):
        if min(taken[x], taken[y]) < 1 or max(taken[x], taken[y]) < MOST_PER_WORD:
            kept.append(row)
            taken[x] += 1
            taken[y] += 1
    return np.array(kept, int)


def _may_go_unreviewed(pool: SynonymCandidates) -> np.ndarray:
    """Not if one may be the other's opposite, kind, derivative or sister, however confident."""
    features = pool.features
    doubts = ("negated", "opposed", "nested", "overlapping", "derived", "ever_whole_listed")
    is_kind = features.get("wordnet_whole_above", 0) > features.get("wordnet_whole_same", 0)
    of_one_stem = features["verbs"] * features["same_start"] > 0  # 止める and 止まる
    has_other_senses = features["in_group"] > features["in_same_groups"]
    return np.asarray(
        ~has_other_senses
        & ~(np.any([features[name] for name in doubts], axis=0) | is_kind | of_one_stem)
    )

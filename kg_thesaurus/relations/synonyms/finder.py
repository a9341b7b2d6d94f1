"""Find synonyms, variants and opposites, each with a confidence and a reason."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from kg_thesaurus.relations.inputs import RelationInputs
from kg_thesaurus.relations.relation import Findings, Relation
from kg_thesaurus.relations.synonyms.features import SynonymCandidates, candidates
from kg_thesaurus.relations.synonyms.model import chances
from kg_thesaurus.relations.synonyms.pairs import Parts, among, decode, grouped, of_list
from kg_thesaurus.relations.synonyms.variants import variants

LEAST_CONFIDENCE = 0.25
# Synonyms need more: they become search rules, and the dictionary's support is not calibrated.
SURE_CONFIDENCE = {"synonym": 0.95, "opposite": 0.9}
MOST_PER_WORD = 3
# What a dictionary adds to the log odds, for a shared group and again for sharing all.
# They are set, not fitted: the dictionary is the only gold that is strict enough.
GROUP_SUPPORT, PLAIN_SUPPORT = 2.5, 1.25
RENAMED_CONFIDENCE = 0.5  # the least for "X, also known as Y": golds know too few such pairs to fit
_REASONS = {
    "renamed": "the text gives one as another name for the other",
    "contrasted": "the text contrasts them",
    "alternative": "the text gives them as alternatives",
    "listed": "the text names them side by side",
    "glossed": "the text offers one for the other in brackets",
    "bracketed": "one follows the other in brackets",
}
_SHOWN_BY = {
    "synonym": ("renamed", "glossed", "bracketed"),
    "opposite": ("contrasted", "alternative", "listed"),
}


def find(inputs: RelationInputs, *, dictionaries: bool = True) -> Findings:
    """The likeliest relations first, and at most three a word. `word2` is the more frequent term.

    Without `dictionaries`, no language's dictionary of synonyms is read.
    """
    if inputs.corpus.size < 2:
        return {}
    parts = Parts(inputs.corpus.vocabulary)
    spelt = dict.fromkeys(variants(inputs, parts), -1)
    groups = grouped(inputs.corpus) if dictionaries else (of_list([]), of_list([]))
    found = candidates(inputs, parts, groups[0])
    every = spelt | dict(_judged(inputs, found, groups, of_list([each.words for each in spelt])))
    kept, taken = {}, Counter[int]()
    for each in sorted(every, key=lambda r: (not r.sure, -r.confidence, r.word2, r.word1)):
        if max(taken[each.word1], taken[each.word2]) < MOST_PER_WORD:
            kept[each] = every[each]
            taken.update(each.words)
    return kept


def _judged(
    inputs: RelationInputs,
    found: SynonymCandidates,
    groups: tuple[np.ndarray, ...],
    settled: np.ndarray,
) -> Iterator[tuple[Relation[int], int]]:
    """The likely candidates, other than the `settled` pairs, each with a sentence that shows it."""
    in_group, plain = (among(pairs, found.cores) & ~_derived(found) for pairs in groups)
    both = chances(found, GROUP_SUPPORT * in_group + PLAIN_SUPPORT * plain)
    renamed = found.seen["renamed"].times(found.pairs) > 0
    both[0, renamed] = np.maximum(both[0, renamed], RENAMED_CONFIDENCE)
    both[1] = np.minimum(both[1], 1 - both[0])
    likely = (both.max(axis=0) >= LEAST_CONFIDENCE) & ~among(settled, found.pairs)
    safe = _safe(found)
    safe[0] &= plain | ~in_group
    for kind, (relation, patterns) in enumerate(_SHOWN_BY.items()):
        rows = np.flatnonzero(likely & (both.argmax(axis=0) == kind))
        pairs, cores = found.pairs[rows], found.cores[rows]
        sentences, shown = np.full(len(rows), -1), np.full(len(rows), "", object)
        for pattern in reversed(patterns):
            for wanted in (cores, pairs):
                sentence = found.seen[pattern].sentence(wanted)
                sentences[sentence >= 0] = sentence[sentence >= 0]
                shown[sentence >= 0] = _REASONS[pattern]
        for row, sentence, said in zip(rows.tolist(), sentences.tolist(), shown, strict=True):
            b, a = map(int, decode(found.pairs[row]))
            confidence = round(float(both[kind, row]), 3)
            sure = confidence >= SURE_CONFIDENCE[relation] and bool(safe[kind, row])
            if relation == "synonym" and in_group[row]:
                source = inputs.corpus.word_grammars[decode(found.cores[row])[0]].synonym_source
                said = "; ".join(filter(None, (f"{source} groups them", said)))
            reason = _reason(inputs, found, row, relation, said)
            yield Relation(a, b, relation, confidence, sure, reason), sentence


def _derived(found: SynonymCandidates) -> np.ndarray:
    """Whether the two differ in part of speech, or are verbs of one stem, as 止める and 止まる."""
    features = found.features
    return features["verbs"] * features["same_start"] + features["pos_mismatch"] > 0


def _safe(found: SynonymCandidates) -> np.ndarray:
    """Two rows: whether a confident pair may go unreviewed, as synonyms and as opposites."""
    features = found.features
    affixes = features["negated"] + features["opposed"] > 0
    doubts = features["ever_listed"] + features["names"] + features["overlapping"] > 0
    return np.stack([~(affixes | doubts | _derived(found)), affixes])


def _reason(
    inputs: RelationInputs, found: SynonymCandidates, row: int, relation: str, said: str
) -> str:
    features, clauses = found.features, [said] if said else []
    if relation == "opposite" and features["negated"][row]:
        clauses.insert(0, "one is the other with a negating prefix")
    elif relation == "opposite" and features["opposed"][row]:
        clauses.insert(0, "they have affixes of opposite meaning")
    clauses.append(f"their similarity in use is {features['similarity'][row]:.2f}")
    if found.encoded[row]:
        clauses.append(f"the encoder's cosine is {features['encoder'][row]:.2f}")
    if relation == "synonym" and not features["ever_listed"][row]:
        clauses.append("the text never lists or contrasts them")
    reason = "; ".join(clauses)
    if features["swapped"][row]:
        x, y = (inputs.corpus.vocabulary.texts[word] for word in decode(found.cores[row]))
        return f"they differ only in “{y}” and “{x}”: {reason}"
    return reason

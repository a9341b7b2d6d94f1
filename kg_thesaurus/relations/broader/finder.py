"""Broader terms, from the heads of compounds, patterns in the text and what like words have.

The confidence is a logistic model over the features of `features.py`.
`scripts/fit_broader.py` fits its weights.
"""

import json
from functools import cache
from importlib import resources

import numpy as np
from scipy.special import expit

from kg_thesaurus.relations.broader import heads as broader_heads
from kg_thesaurus.relations.broader import hearst
from kg_thesaurus.relations.broader.features import (
    CLOSED,
    INFERRED,
    OPEN,
    PATTERN,
    Candidates,
    candidates,
)
from kg_thesaurus.relations.material import Material, Suggestion

LEAST_CONFIDENCE = 0.25
# What the text mainly says a word is deserves an editor's look even at a low confidence.
STATED_SHARE, LEAST_STATED = 0.3, 0.05
SURE = 0.9
MOST = 3  # for one word

Weights = dict[str, list[float]]  # by feature, one for each of features.KINDS


@cache
def shipped_weights() -> dict[str, Weights]:
    """The models `encoder`, `text` (which needs none) and `japanese`."""
    file = resources.files(__package__) / "weights.json"
    return dict(json.loads(file.read_text(encoding="utf-8")))


def find(material: Material) -> list[Suggestion]:
    """Each word's likeliest broader terms, the best first. They may form cycles."""
    found = candidates(material)
    confidence = confidences(material, found).round(3)
    sure = (confidence >= SURE) & _safe(found)
    for i in np.flatnonzero(sure & (found.kind == OPEN)).tolist():
        sure[i] = not broader_heads.doubtful(material.corpus, found.a[i], found.b[i])
    stated = found.features["stated_share"] >= STATED_SHARE
    order = np.flatnonzero(confidence >= np.where(stated, LEAST_STATED, LEAST_CONFIDENCE))
    order = order[np.lexsort((-confidence[order], found.a[order]))]
    words = found.a[order]
    order = order[np.arange(len(order)) - np.searchsorted(words, words) < MOST]
    uses = _first_uses(material)
    suggestions = []
    for i in order.tolist():
        a, b = int(found.a[i]), int(found.b[i])
        reason, sentence = _reason(material, found, i)
        if sentence < 0 and found.kind[i] in (OPEN, CLOSED):
            sentence = int(uses[a])
        suggestions.append(
            Suggestion(a, b, "broader", float(confidence[i]), bool(sure[i]), reason, sentence)
        )
    return suggestions


def confidences(material: Material, found: Candidates) -> np.ndarray:
    """The chance that each pair is right, by the model that suits its two words."""
    japanese = np.array([tag == "ja" for tag in material.corpus.vocabulary.languages])
    encoded = np.asarray(material.vectors.any(axis=1))
    english = np.where(encoded[found.a] & encoded[found.b], 1, 2)
    models = np.where(japanese[found.a] | japanese[found.b], 0, english)
    logits = np.zeros(len(found.a))
    for number, name in enumerate(("japanese", "encoder", "text")):
        if len(rows := np.flatnonzero(models == number)):
            kinds = found.kind[rows]
            logits[rows] = sum(
                np.array(weights)[kinds] * found.features[feature][rows]
                for feature, weights in shipped_weights()[name].items()
            )
    # The Japanese gold is too thin to fit inference from like words, which is mostly wrong there.
    return np.where((models == 0) & (found.kind == INFERRED), 0, expit(logits))


def _safe(found: Candidates) -> np.ndarray:
    """The pairs whose evidence is of a kind that can go unreviewed."""
    features = found.features
    doubts = ("denied", "gapped", "shorter_head", "broader_is_name", "broader_is_acronym")
    named = (features["narrower_is_name"] > 0) & (found.match < 0)  # Stamford Bridge is no bridge
    plain = ~np.any([features[name] for name in doubts], axis=0)
    return np.isin(found.kind, [OPEN, PATTERN]) & plain & ~named


def _first_uses(material: Material) -> np.ndarray:
    """By word: the first sentence in which it stands whole, or -1."""
    corpus = material.corpus
    first = np.full(len(corpus.pos), len(corpus.tokens))
    np.minimum.at(first, corpus.tokens, np.arange(len(corpus.tokens)))
    sentences = np.searchsorted(corpus.sentences, first, "right") - 1
    return np.where(first < len(corpus.tokens), sentences, -1)


def _reason(material: Material, found: Candidates, i: int) -> tuple[str, int]:
    """Why a pair is proposed, and the sentence of its pattern, or -1."""
    texts, a, b = material.corpus.vocabulary.texts, found.a[i], found.b[i]
    reasons, sentence = [], -1
    if found.kind[i] in (OPEN, CLOSED):
        form = "ends in" if found.kind[i] == CLOSED else "has the head"
        if found.features["gapped"][i]:
            form = "adds a word to"
        reasons.append(f"“{texts[a]}” {form} “{texts[b]}”")
    if (match := found.match[i]) >= 0:
        pattern = hearst.PATTERNS[found.matches.pattern[match]]
        reasons.append(f"the text has “{pattern.quote(texts[a], texts[b])}”")
        sentence = int(found.matches.sentence[match])
    return ", and ".join(reasons) or _inference(material, found, i), sentence


def _inference(material: Material, found: Candidates, i: int) -> str:
    texts, features = material.corpus.vocabulary.texts, found.features
    a, b, like, direct = found.a[i], found.b[i], found.like, found.direct

    def above(word: int) -> list[int]:
        return list(direct.indices[direct.indptr[word] : direct.indptr[word + 1]].tolist())

    if found.kind[i] == PATTERN:
        for word in above(a):
            if word != b and (found.head[word] == b or found.head[found.head[word]] == b):
                return f"the text puts “{texts[a]}” under “{texts[word]}”"
    if (head := found.head[a]) != a and b in above(head):
        return f"its head, “{texts[head]}”, seems a kind of “{texts[b]}”"
    row = slice(like.indptr[a], like.indptr[a + 1])
    peers = like.indices[row][np.argsort(-like.data[row], kind="stable")].tolist()
    if kinds := [f"“{texts[peer]}”" for peer in peers if b in above(peer)][:2]:
        return f"it is used like {' and '.join(kinds)}, under “{texts[b]}” by head or pattern"
    if features["swapped_head"][i]:
        return f"they differ in their heads, and “{texts[found.head[b]]}” seems the more general"
    if features["like_head"][i]:
        return f"its head is used like “{texts[b]}”"
    return f"“{texts[b]}” is close to it in meaning, and seems more general"

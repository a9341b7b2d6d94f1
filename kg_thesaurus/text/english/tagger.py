"""English parts of speech in context, by a greedy averaged perceptron.

The features of each distinct token are hashed and summed once, into a score for every state at
each of the offsets -2 to +2. Tagging a token then takes a few vector additions.

`scripts/train_tagger.py` makes the weights from the UD English Web Treebank (EWT, by the Universal
Dependencies contributors, CC BY-SA 4.0), and from SciFact and CISI abstracts tagged by spaCy.
"""

from collections.abc import Sequence
from functools import cache
from itertools import compress
from pathlib import Path

import numpy as np

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.text.english.language import dictionary_lemma
from kg_thesaurus.text.parts_of_speech import Tag
from kg_thesaurus.text.string_numbers import numbered
from kg_thesaurus.text.tallies import tally

# The finer tags that the model predicts.
STATES = {
    **dict.fromkeys(("noun", "plural"), Tag.NOUN),
    "name": Tag.NAME,
    **dict.fromkeys(("base", "finite", "participle", "gerund"), Tag.VERB),
    **dict.fromkeys(("adjective", "modifier"), Tag.ADJECTIVE),
    "adverb": Tag.ADVERB,
    **dict.fromkeys(("determiner", "preposition", "auxiliary", "modal", "pronoun"), Tag.OTHER),
    "other": Tag.OTHER,
}
WEIGHTS = Path(__file__).with_suffix(".npz")
WIDTH = 16  # the number of states, and the state before a sentence
WINDOW = 5  # tokens
ROWS = 1 << 18  # that features are hashed into
FEATURES = 12  # of a type
LEXICAL = 2  # the first features name the word itself; training sometimes hides them
FINITE = sum(1 << list(STATES).index(state) for state in ("finite", "auxiliary", "modal"))
_SINGLES = 20_000  # only so many of the types seen once are looked up in the dictionary


def tag(
    written: Sequence[str],
    tokens: np.ndarray,
    sentences: np.ndarray,
    wanted: np.ndarray | None = None,
    workers: Workers | None = None,
) -> np.ndarray:
    """The int8 `Tag` of each token. It is OTHER in a sentence without any `wanted` type.

    `tokens` index the distinct tokens in `written`. `sentences` holds the start of each sentence
    and the end of the last.
    """
    counts = tally(tokens, len(written))
    looked_up = counts > 1
    looked_up[np.flatnonzero(counts == 1)[:_SINGLES]] = True
    rows, weights, history = _model()
    scores = _sum(rows[features(written, looked_up)], weights)
    model = scores, history, np.array(list(STATES.values()), np.int8)
    needed = np.ones(len(written), bool) if wanted is None else wanted
    tags = np.full(len(tokens), Tag.OTHER, np.int8)
    (workers or Workers()).spans(
        lambda span: _decode(tokens, span, needed, *model, tags), sentences
    )
    return tags


def features(written: Sequence[str], looked_up: np.ndarray) -> np.ndarray:
    """The hashed features of each type, and lastly those of a sentence's edge."""
    chosen = compress(written, looked_up.tolist())
    heads, head = numbered([word.lower().rpartition("-")[2] for word in chosen])
    known = np.zeros((len(written) + 1, 2), np.int32)
    known[:-1][looked_up] = np.fromiter(map(_knowledge, heads), (np.int32, 2))[head]
    text = np.frombuffer("".join(written).encode("utf-32-le", "replace"), np.uint32)
    return _hash(text, np.cumsum([0, *map(len, written), 0]), known)


def _knowledge(word: str) -> tuple[int, int]:
    """How the dictionary derives a word, and which inflections its lemma has, as two codes."""
    lemma = dictionary_lemma(word) if word.isascii() and word.isalpha() else None
    if lemma is None:
        return 0, 0
    form = 1 if lemma == word else 3 if word[-1] == "s" else 4 if word[-1] == "g" else 2
    return form, _inflections(lemma)


@cache
def _inflections(lemma: str) -> int:
    stem = lemma.removesuffix("e")
    soft = lemma[:-1] + "i" if lemma[-1] == "y" else stem
    plural = dictionary_lemma(lemma + "s") or dictionary_lemma(soft + "es")
    gerund = dictionary_lemma(stem + "ing") or dictionary_lemma(lemma + lemma[-1] + "ing")
    past = dictionary_lemma(soft + "ed")
    adverb = dictionary_lemma(lemma + "ly")
    quality = dictionary_lemma(lemma + "ness") or dictionary_lemma(stem + "ity")
    return sum(1 << i for i, form in enumerate((plural, gerund, past, adverb, quality)) if form)


@cache
def _model() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The row of weights for each hash (0 for none), the rows, and the weights of past states."""
    with np.load(WEIGHTS) as stored:
        used = np.unpackbits(stored["used"])
        return (np.cumsum(used) * used).astype(np.int32), stored["weights"], stored["history"]


@kernel
def _hash(text: np.ndarray, starts: np.ndarray, known: np.ndarray) -> np.ndarray:
    hashes = np.empty((len(known), FEATURES), np.int32)
    values = np.zeros(FEATURES, np.int64)
    for t in range(len(known)):
        values[:] = 0
        word = shape = last = length = 0
        for i in range(starts[t + 1] - 1, starts[t] - 1, -1):  # backwards, passing the suffixes
            code = int(text[i])
            kind = 6
            if 65 <= code <= 90:
                kind, code = 1, code + 32
            elif 97 <= code <= 122 or 223 <= code < 0x2000:
                kind = 2
            elif 48 <= code <= 57:
                kind, code = 3, 48
            elif code == 45:
                kind = 4
                values[1] = values[1] or word
            if kind != last:
                shape, last = (shape * 7 + kind) % 16807, kind
            word = (word * 1000003 + code) % 2147483647
            length += 1
            if length <= 4:
                values[1 + length] = word
            if i < starts[t] + 3:
                values[6] = values[6] * 131 + code
        values[0], values[1] = word, values[1] or word
        values[7] = shape
        values[8] = known[t, 0] * 32 + known[t, 1]
        values[9] = shape * 8 + known[t, 0]
        values[10] = values[3] * 2 + (known[t, 0] > 0)
        values[11] = min(length, 6) * 8 + last
        for f in range(FEATURES):
            mixed = (values[f] * FEATURES + f) % 2147483647 * 2654435761
            hashes[t, f] = (mixed >> 20 ^ mixed >> 40) % ROWS
    return hashes


@kernel
def _sum(rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    scores = np.zeros((len(rows), WINDOW * WIDTH), np.int16)
    for t in range(len(rows)):
        for row in rows[t]:
            for k in range(WINDOW * WIDTH):
                scores[t, k] += weights[row, k]
    return scores


@kernel
def _decode(
    tokens: np.ndarray,
    sentences: np.ndarray,
    wanted: np.ndarray,
    scores: np.ndarray,
    history: np.ndarray,
    tags: np.ndarray,
    result: np.ndarray,
) -> None:
    """Choose each state from the window, the last two states and whether a verb has passed."""
    # With unsigned indices and a width that is no constant, the inner loop is vectorised.
    edge, width = len(scores) - 1, np.uint64(history.shape[3])
    second, third, fourth, fifth = width, width + width, np.uint64(3) * width, np.uint64(4) * width
    for s in range(len(sentences) - 1):
        start, end = sentences[s], sentences[s + 1]
        first = start
        while first < end and not wanted[tokens[first]]:
            first += 1
        if first == end:
            continue
        before = last = WIDTH
        verb = 0
        for i in range(start, end):
            a = np.uint64(tokens[i - 2] if i - 2 >= start else edge)
            b = np.uint64(tokens[i - 1] if i - 1 >= start else edge)
            c = np.uint64(tokens[i])
            d = np.uint64(tokens[i + 1] if i + 1 < end else edge)
            e = np.uint64(tokens[i + 2] if i + 2 < end else edge)
            best = np.int32(-(1 << 30))
            for k in range(width):
                score = history[verb, before, last, k] + scores[a, k] + scores[b, second + k]
                score += scores[c, third + k] + scores[d, fourth + k] + scores[e, fifth + k]
                best = max(best, np.int32(score * WIDTH + np.int32(k)))
            before, last = last, int(best) & (WIDTH - 1)
            verb |= FINITE >> last & 1
            result[i] = tags[last]

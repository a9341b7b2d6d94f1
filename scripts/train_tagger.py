"""Train the weights of kg_thesaurus.text.english.tagger, and report their held-out accuracy.

The data is read from KGT_DATA or ../shared/data. spaCy's en_core_web_sm tags the silver data; an
optional argument names a JSON file in which to keep that between runs.
"""

import gzip
import json
import os
import random
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numba
import numpy as np

from kg_thesaurus.text.english import tagger
from kg_thesaurus.text.english.language import dictionary_lemma
from kg_thesaurus.text.english.tagger import FEATURES, FINITE, LEXICAL, ROWS, STATES, WIDTH, WINDOW
from kg_thesaurus.text.tokens import TOKEN

DATA = Path(os.environ.get("KGT_DATA") or Path(__file__).parents[2] / "shared" / "data")
SILVER = {"en_scifact": 1000, "en_cisi": 900}  # documents
EPOCHS = 8
# Text, universal tag, Penn tag, relation, distance to the head, and whether a space follows.
Word = tuple[str, str, str, str, int, bool]
Sentence = list[tuple[str, str]]  # tokens and their states

_VERBS = {"VB": "base", "VBN": "participle", "VBG": "gerund"}
_STATES = {
    "PROPN": "name",
    "ADJ": "adjective",
    "ADV": "adverb",
    "DET": "determiner",
    "ADP": "preposition",
    "SCONJ": "preposition",
    "AUX": "auxiliary",
    "PRON": "pronoun",
}


def state(word: Word) -> str:
    """The state that a parsed word should get."""
    _, universal, penn, relation, head, _ = word
    if penn in ("MD", "TO"):
        return "modal"
    if penn in ("PRP$", "POS"):
        return "determiner"
    if penn == "WRB":
        return "other"
    if universal == "NOUN":
        return "plural" if penn == "NNS" else "noun"
    if universal == "VERB":
        if penn in ("VBN", "VBG", "VBD") and relation in ("amod", "compound") and head > 0:
            return "modifier"
        return _VERBS.get(penn, "finite")
    return _STATES.get(universal, "other")


def retokenise(words: list[Word]) -> Sentence:
    """Cut a parsed sentence into the project's tokens."""
    text = ""
    owners: list[int] = []
    for i, word in enumerate(words):
        text += word[0].replace("’", "'") + " " * word[5]
        owners += [i] * (len(text) - len(owners))
    sentence = []
    for match in TOKEN.finditer(text):
        token = "¤" if match["address"] else match["mark"] or match[0]
        first, last = owners[match.start()], owners[match.end() - 1]
        label = state(words[first])
        if not any(map(str.isalnum, token)):
            label = "other"
        elif first < last and "-" in token:
            heads = [i for i in range(first, last + 1) if not first <= i + words[i][4] <= last]
            head = words[heads[-1] if heads else last]
            label = state(head)
            if head[3] == "amod" and label != "modifier":
                label = "adjective"
        elif label == "noun" and token.endswith("ing") and words[first][3] == "compound":
            modified = any(i + words[i][4] == first for i in range(first))  # machine learning tools
            if not modified and dictionary_lemma(token.lower()) not in (None, token.lower()):
                label = "modifier"
        sentence.append((token, label))
    return sentence


def treebank(data: Path) -> tuple[list[Sentence], list[Sentence]]:
    """The sentences of EWT: those to train on, and those of every tenth document."""
    parts: tuple[list[Sentence], list[Sentence]] = [], []
    text = gzip.decompress((data / "treebanks" / "en_ewt_all.conllu.gz").read_bytes()).decode()
    documents = 0
    for block in text.strip().split("\n\n"):
        documents += "# newdoc" in block
        words, joined = [], 0
        for row in (line.split("\t") for line in block.split("\n") if line[:1].isdigit()):
            if "-" in row[0]:
                joined = int(row[0].partition("-")[2])
            elif row[0].isdigit():
                space = int(row[0]) >= joined and "SpaceAfter=No" not in row[9]
                words.append((row[1], row[3], row[4], row[7], int(row[6]) - int(row[0]), space))
        parts[documents % 10 == 0].append(retokenise(words))
    return parts


def silver(data: Path) -> Iterator[list[Word]]:
    """Sentences of scientific abstracts, as spaCy parses them."""
    import spacy

    nlp = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"])
    for name, size in SILVER.items():
        with gzip.open(data / "retrieval" / name / "docs.jsonl.gz", "rt", encoding="utf-8") as rows:
            lines = [x for row in islice(rows, size) for x in json.loads(row)["text"].splitlines()]
        for document in nlp.pipe((" ".join(line.split()) for line in lines), batch_size=32):
            for span in document.sents:
                yield [
                    (t.text, t.pos_, t.tag_, t.dep_, t.head.i - t.i, bool(t.whitespace_))
                    for t in span
                ]


def corrected(parsed: list[list[Word]]) -> Iterator[Sentence]:
    """The silver sentences, less spaCy's habit of taking headings and rare nouns for names."""
    for sentence in map(retokenise, parsed):
        if sum(w.istitle() for w, _ in sentence[1:]) < 0.3 * len(sentence):
            yield [(w, "noun" if s == "name" and w.islower() else s) for w, s in sentence]


def augment(sentences: list[Sentence]) -> list[Sentence]:
    """Add some noun phrases as headings, and copies in title case, capitals and lower case."""
    chance = random.Random(0)
    nominal = ("noun", "plural", "adjective", "modifier")
    result = list(sentences)
    for sentence in sentences:
        start = 0
        for i, (_, label) in enumerate(sentence):
            if label in nominal:
                continue
            if i - start > 1 and sentence[i - 1][1] in nominal[:2] and chance.random() < 0.15:
                linked = start > 1 and sentence[start - 1][1] == "preposition"
                if linked and sentence[start - 2][1] in nominal[:2]:
                    start -= 2
                result.append(sentence[start:i])
            start = i + 1
    for sentence in list(result):
        draw = chance.random() / (4 if len(sentence) < 8 else 1)
        if draw < 0.1:
            result.append([(w[0].upper() + w[1:] if len(w) > 3 else w, s) for w, s in sentence])
        elif draw < 0.15:
            result.append([(w.upper(), s) for w, s in sentence])
        elif draw < 0.18:
            result.append([(w.lower(), s) for w, s in sentence])
    return result


def arrays(sentences: list[Sentence]) -> tuple[list[str], np.ndarray, np.ndarray, np.ndarray]:
    """The three arguments of `tag`, and the number of each token's state."""
    types: dict[str, int] = {}
    numbers = {name: i for i, name in enumerate(STATES)}
    tokens = np.array([types.setdefault(w, len(types)) for s in sentences for w, _ in s], np.int32)
    states = np.array([numbers[label] for s in sentences for _, label in s])
    return list(types), tokens, np.cumsum([0, *map(len, sentences)]), states


@numba.njit
def _fit(
    hashes: np.ndarray, tokens: np.ndarray, starts: np.ndarray, gold: np.ndarray, hide: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Averaged weights, trained with a margin. `hide` is each type's chance of word dropout."""
    np.random.seed(0)
    side = WIDTH + 1
    size = ROWS * WINDOW
    weights = np.zeros((size + 2 * side * side + side, WIDTH), np.float32)
    totals = np.zeros_like(weights)
    active = np.zeros(WINDOW * FEATURES + 2, np.int64)
    score = np.zeros(WIDTH, np.float32)
    step, steps = 0, EPOCHS * len(tokens)
    for _ in range(EPOCHS):
        for s in np.random.permutation(len(starts) - 1):
            before = last = WIDTH
            verb = 0
            for i in range(starts[s], starts[s + 1]):
                active[0] = size + (verb * side + before) * side + last
                active[1] = size + 2 * side * side + last
                n = 2
                for offset in range(WINDOW):
                    j = i + offset - 2
                    t = tokens[j] if starts[s] <= j < starts[s + 1] else len(hashes) - 1
                    for f in range(LEXICAL if np.random.random() < hide[t] else 0, FEATURES):
                        if offset == 2 or f in (0, 7, 8, 10) or (offset % 2 and f in (1, 4, 9)):
                            active[n] = hashes[t, f] * WINDOW + offset
                            n += 1
                score[:] = 0
                for row in active[:n]:
                    for k in range(WIDTH):
                        score[k] += weights[row, k]
                before, last = last, int(score.argmax())
                verb |= FINITE >> last & 1
                score[gold[i]] -= 30
                rival = int(score.argmax())
                if rival != gold[i]:
                    for row in active[:n]:
                        for k, change in ((gold[i], 1), (rival, -1)):
                            weights[row, k] += change
                            totals[row, k] += change * (1 - step / steps)
                step += 1
    return totals[:size], totals[size:]


def train(sentences: list[Sentence]) -> None:
    """Fit the weights, round them to bytes and save them."""
    written, tokens, starts, states = arrays(sentences)
    hashes = tagger.features(written, np.ones(len(written), bool))
    counts = np.bincount(hashes[tokens, 0], minlength=ROWS)[hashes[:, 0]]
    weights, past = _fit(hashes, tokens, starts, states, 0.05 + 1 / (2 + counts))
    scale = min(1.0, 127 / np.abs(weights).max())
    weights[np.abs(weights) < 1.5] = 0
    weights = np.rint(weights * scale).astype(np.int8).reshape(ROWS, -1)
    used = weights.any(axis=1)
    side = WIDTH + 1
    history = past[:-side].reshape(2, side, side, WIDTH) + past[-side:]
    np.savez_compressed(
        tagger.WEIGHTS,
        used=np.packbits(used),
        weights=np.insert(weights[used], 0, 0, axis=0),
        history=np.rint(history * scale).astype(np.int16),
    )


def accuracy(sentences: list[Sentence]) -> float:
    """The share of tokens that get the right `Tag`."""
    written, tokens, starts, states = arrays(sentences)
    expected = np.array(list(STATES.values()))[states]
    return float(np.mean(tagger.tag(written, tokens, starts) == expected))


def main() -> None:
    """Train, save and report."""
    gold, held_out = treebank(DATA)
    kept = Path(sys.argv[1]) if sys.argv[1:] else None
    if kept and kept.exists():
        parsed = json.loads(kept.read_text())
    else:
        parsed = list(silver(DATA))
        if kept:
            kept.write_text(json.dumps(parsed))
    train(augment(gold + list(corrected(parsed))))
    print(f"held-out accuracy: {accuracy(held_out):.4f}")
    print(f"in capitals: {accuracy([[(w.upper(), t) for w, t in s] for s in held_out]):.4f}")


if __name__ == "__main__":
    main()

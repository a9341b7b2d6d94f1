"""The heads of compounds: the shorter words that a term is, by its form, a kind of."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.terms.termhood import FEATURES
from kg_thesaurus.text.grammar import UNKNOWN_PART, HeadForm, HeadSplit, WordClass, words_of
from kg_thesaurus.text.parts_of_speech import PartOfSpeech

_SIGN_BETWEEN_HEADS = re.compile("[&/・]")


class Heads(NamedTuple):
    """Word a has the head b. Each pair comes once."""

    a: np.ndarray
    b: np.ndarray
    form: np.ndarray
    rank: np.ndarray  # 0 for the longest head
    modifier: np.ndarray  # the word just before the head, or -1


def classes(corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the words that can have a broader term, and of those that can be one."""
    person = corpus.term_features[:, FEATURES.index("is_person")] > 0
    for word, parts in enumerate(corpus.vocabulary.parts):  # a name with a title, as in 石原知事
        if parts and corpus.word_grammars[word].unspaced:
            person[word] |= any(part >= 0 and person[part] for part in parts)
    empty_nouns = words_of(corpus.grammars, WordClass.EMPTY_NOUN)
    empty = np.array([key in empty_nouns for key in corpus.vocabulary.keys])
    nouns = (corpus.pos[: corpus.size] <= PartOfSpeech.NAME) & ~person & ~empty
    letter = np.array([len(text.encode()) < 3 for text in corpus.vocabulary.texts])
    return nouns, nouns & ~letter


def heads(corpus: Corpus) -> Heads:
    """The heads of every noun that has any, the longest first."""
    narrow, broad = classes(corpus)
    joining, linking = (
        re.compile(f" (?:{'|'.join(map(re.escape, words_of(corpus.grammars, kind)))}) ", re.I)
        for kind in (WordClass.BETWEEN_HEADS, WordClass.AFTER_HEAD)
    )
    rows = []
    for word in np.flatnonzero(narrow).tolist():
        seen = {word}
        for key, form, modifier in _splits(corpus, word, joining, linking):
            head = corpus.numbers.get(key, word)
            if head not in seen and broad[head]:
                rank = 0 if form == HeadForm.GAPPED else len(seen) - 1
                seen.add(head)
                rows.append((word, head, form, rank, corpus.numbers.get(modifier, -1)))
    return Heads(*np.array(rows, np.int64).reshape(-1, 5).T)


def denied(corpus: Corpus, word: int, head: int) -> bool:
    """Whether what the word adds to its head denies it, as in "non-smoker", or only points."""
    text, keys = corpus.vocabulary.texts[word].lower(), corpus.vocabulary.keys
    rest = keys[word].removesuffix(keys[head])
    parts = (keys[part] for part in corpus.vocabulary.parts[word][:-1] if part >= 0)
    denying = words_of(corpus.grammars, WordClass.DENYING)
    return not denying.isdisjoint([rest, *parts, *re.split("[ -]", text)[:-1]])


def doubtful(corpus: Corpus, word: int, head: int) -> bool:
    """Whether a compound may be a clause, a command or a title rather than a kind of its head."""
    parts = [corpus.pos[part] if part >= 0 else None for part in corpus.vocabulary.parts[word]]
    text = corpus.vocabulary.texts[word]
    sign = corpus.term_features[head, FEATURES.index("has_sign")]
    return corpus.word_grammars[word].doubts_head(text, parts, head_has_sign=bool(sign > 0))


def _splits(
    corpus: Corpus, word: int, joining: re.Pattern[str], linking: re.Pattern[str]
) -> Iterator[HeadSplit]:
    """The word's possible heads. "Salt and pepper" has none, and "loss of weight" has "loss"."""
    keys, text = corpus.vocabulary.keys, corpus.vocabulary.texts[word]
    parts = [keys[part] if part >= 0 else UNKNOWN_PART for part in corpus.vocabulary.parts[word]]
    if _SIGN_BETWEEN_HEADS.search(text) or joining.search(text):
        return
    if link := linking.search(text):
        before = parts[: len(text[: link.start()].split())]
        yield from (("".join(before[i:]), HeadForm.LINKED, parts[-1]) for i in range(len(before)))
    else:
        yield from corpus.word_grammars[word].heads(keys[word], parts, corpus.numbers)

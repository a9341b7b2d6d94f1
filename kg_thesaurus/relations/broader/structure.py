"""The classes that definitions, headings and labels put words in."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.relations.inputs import RelationInputs
from kg_thesaurus.terms.termhood import FEATURES
from kg_thesaurus.text.grammar import WordClass
from kg_thesaurus.text.marks import HEADINGS, depths_of, kinds_of
from kg_thesaurus.text.parts_of_speech import LAST_CONTENT, PartOfSpeech
from kg_thesaurus.text.structure import BlockKind

SOURCES = ("defined", "pointed", "opened", "labelled", "headed", "listed_under")
REACH = 16  # tokens from a term to the verb that defines it
LABEL_TOKENS = 4  # a heading or a list's term is one word and at most so many tokens
CODE_SHARE = 0.3
_NAMING = ("is_name", "is_acronym", "has_sign", "as_title")


class Classes(NamedTuple):
    """Each time that the text puts word a in the class b."""

    a: np.ndarray
    b: np.ndarray
    source: np.ndarray  # its place in SOURCES
    weight: np.ndarray
    sentence: np.ndarray  # or -1


def stated_classes(inputs: RelationInputs) -> Classes:
    """From all the SOURCES."""
    rows = [*_genera(inputs), *_labelled(inputs.corpus), *_nested(inputs.corpus)]
    a, b, source, weight, sentence = np.array(rows, float).reshape(-1, 5).T
    return Classes(a.astype(int), b.astype(int), source.astype(int), weight, sentence.astype(int))


Row = tuple[int, int, int, float, int]


def _genera(inputs: RelationInputs) -> Iterator[Row]:
    """The class that each definition names: "A kiln is an oven", "This oven", "An oven that"."""
    corpus = inputs.corpus
    reader = _GenusReader(corpus)
    for word, sentence, _, chance in inputs.definitions.tolist():
        tokens = corpus.tokens[corpus.sentences[sentence] : corpus.sentences[sentence + 1]].tolist()
        read = reader.last_noun if corpus.word_grammars[word].unspaced else reader.first_class
        source, genus = read(word, tokens)
        if 0 <= genus < corpus.size:
            yield word, genus, SOURCES.index(source), chance, sentence


class _GenusReader:
    """Each method gives a source, and the token of the class or -1."""

    def __init__(self, corpus: Corpus) -> None:
        self._pos = corpus.pos.tolist()
        kinds = (WordClass.COPULA, WordClass.ARTICLE, WordClass.POINTER, WordClass.EMPTY_NOUN)
        self._copulas, self._articles, self._pointers, self._empty = (
            set(corpus.tokens_of(kind)) for kind in kinds
        )
        self._links = set(corpus.tokens_of(WordClass.LINK))
        self._commas = set(corpus.tokens_of(WordClass.COMMA))

    def last_noun(self, word: int, tokens: list[int]) -> tuple[str, int]:
        nouns = (t for t in tokens[:-REACH:-1] if self._pos[t] <= PartOfSpeech.NAME)
        is_subject = word in tokens[:2]
        return "defined", next((t for t in nouns if t not in self._empty), -1) if is_subject else -1

    def first_class(self, word: int, tokens: list[int]) -> tuple[str, int]:
        if tokens[:1] and tokens[0] in self._pointers:
            return "pointed", next(iter(tokens[1:2]), -1)
        if word not in tokens[:REACH]:
            return "opened", self._head(tokens, 0)
        start = tokens.index(word) + 1
        for place, token in enumerate(tokens[start : start + REACH], start):
            is_aside = place == start and token in self._commas
            if token in self._copulas or (is_aside and self._articles & {*tokens[place:][:2]}):
                return "defined", self._head(tokens, place + 1)
        return "defined", -1

    def _head(self, tokens: list[int], start: int) -> int:
        """That of the noun phrase from `start`, or of the one after "a kind of"."""
        head, has_article = -1, False
        for place, token in enumerate(tokens[start:], start):
            pos = self._pos[token]
            if pos <= PartOfSpeech.NAME:
                head = token
            elif head >= 0:
                is_empty = head in self._empty and token in self._links
                return self._head(tokens, place + 1) if is_empty else head
            elif token in self._articles:
                has_article = True
            elif pos > LAST_CONTENT or (pos == PartOfSpeech.VERB and not has_article):
                break
        return head


def _labelled(corpus: Corpus) -> Iterator[Row]:
    """A name beside its class, in a term or after an article: "the JPEG format", "the tool tar"."""
    traits, size, tokens = corpus.term_features, corpus.size, corpus.tokens
    is_label = np.zeros(len(corpus.pos), bool)
    is_label[:size] = traits[:, [FEATURES.index(name) for name in _NAMING]].any(axis=1)
    is_label[:size] |= traits[:, FEATURES.index("code_share")] > CODE_SHARE
    is_class = (corpus.pos == PartOfSpeech.NOUN) & (np.arange(len(corpus.pos)) < size)
    is_article = np.isin(np.arange(len(corpus.pos)), corpus.tokens_of(WordClass.ARTICLE))
    places = np.flatnonzero(is_article[tokens[:-3]])
    places = places[corpus.pos[tokens[places + 3]] > PartOfSpeech.NAME]
    first, second, source = tokens[places + 1], tokens[places + 2], SOURCES.index("labelled")
    for a, b, weight in ((first, second, 1.0), (second, first, 0.5)):
        fits = is_label[a] & is_class[b]
        codes, counts = np.unique(a[fits].astype(np.int64) * size + b[fits], return_counts=True)
        for code, count in zip(codes.tolist(), counts.tolist(), strict=True):
            yield code // size, code % size, source, weight * count, -1
    keys, whole = corpus.vocabulary.keys, corpus.counts.tolist()
    for term, parts in enumerate(corpus.vocabulary.parts):
        if parts and is_class[head := parts[-1]] and head >= 0:
            label = corpus.numbers.get(keys[term].removesuffix(keys[head]), term)
            yield from [(label, head, source, whole[term], -1)] if is_label[label] else []


def _nested(corpus: Corpus) -> Iterator[Row]:
    """A heading or a list's entry that is one term, under the last noun of the heading above."""
    kinds, depths = kinds_of(corpus.layout), depths_of(corpus.layout)
    is_entry = np.isin(kinds, (BlockKind.TERM, BlockKind.ITEM))
    is_entry |= (kinds == BlockKind.CELL) & (depths == 1)
    is_entry &= np.diff(corpus.sentences)[: len(kinds)] <= LABEL_TOKENS
    chosen = np.flatnonzero(is_entry | np.isin(kinds, HEADINGS))
    documents = np.searchsorted(corpus.first_sentences, chosen, "right")
    pos, above, last = corpus.pos.tolist(), dict[int, int](), 0
    columns = (chosen, documents, depths[chosen], is_entry[chosen])
    for sentence, document, depth, listed in zip(*(c.tolist() for c in columns), strict=True):
        tokens = corpus.tokens[corpus.sentences[sentence] : corpus.sentences[sentence + 1]].tolist()
        words = [token for token in tokens if pos[token] <= LAST_CONTENT]
        if document != last or not listed:
            above = {d: word for d, word in above.items() if d < depth and document == last}
        last, parent = document, above[max(above)] if above else -1
        if len(words) == 1 and words[0] < corpus.size and parent >= 0:
            yield words[0], parent, SOURCES.index("listed_under" if listed else "headed"), 1, -1
        if not listed:
            above[depth] = words[-1] if 0 < len(words) <= 2 and words[-1] < corpus.size else -1

"""Unordered pairs of words as single numbers: where they come from, and how their terms differ."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kg_thesaurus.corpus.model import Corpus, Vocabulary
from kg_thesaurus.text import languages
from kg_thesaurus.text.grammar import WordClass, words_of

MOST_PARTS = 6
GROUP_LEADERS = 12  # a larger group pairs only its most frequent words, so that work stays linear


def encode(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """One number for each pair, whichever way round it is."""
    return np.minimum(a, b).astype(np.int64) << 32 | np.maximum(a, b)


def decode(pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The more frequent word of each pair, and the other."""
    return pairs >> 32, pairs & 0xFFFFFFFF


def distinct(*pairs: np.ndarray) -> np.ndarray:
    """These pairs in order, each once, without those of a word with itself."""
    ordered = np.sort(np.concatenate(pairs))
    a, b = decode(ordered)
    return ordered[(np.diff(ordered, prepend=-1) > 0) & (a != b)]


def of_list(pairs: list[tuple[int, int]]) -> np.ndarray:
    """The distinct pairs of a list."""
    return distinct(encode(*np.array(pairs, np.int64).reshape(-1, 2).T))


def of_matrix(matrix: sparse.csr_array, least: float = 0) -> np.ndarray:
    """The distinct pairs whose cell is above `least`."""
    cells = matrix.tocoo()
    return distinct(encode(cells.row, cells.col)[cells.data > least])


def sharing(keyed: Iterable[tuple[Hashable, int]]) -> np.ndarray:
    """The pairs of words that have the same key, given (key, word) in the order of the words."""
    groups = defaultdict(list)
    for key, word in keyed:
        groups[key].append(word)
    several = (words[:GROUP_LEADERS] for words in groups.values() if len(words) > 1)
    return of_list([pair for words in several for pair in combinations(words, 2)])


def look_up(known: np.ndarray, values: np.ndarray, pairs: np.ndarray, absent: int) -> np.ndarray:
    """Each pair's value, where the `known` pairs are in order and have these values."""
    if not len(known):
        return np.full(len(pairs), absent)
    places = np.minimum(np.searchsorted(known, pairs), len(known) - 1)
    return np.where(known[places] == pairs, values[places], absent)


def among(known: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Whether each pair is one of the `known` pairs, which are in order."""
    return look_up(known, np.ones(len(known), np.int8), pairs, 0) > 0


def affixed(corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """The negated pairs (stable, unstable), and the opposed ones (hypertension, hypotension)."""
    numbers, negated, opposed = corpus.numbers, [], []
    for word, key in enumerate(corpus.vocabulary.keys):
        plain, turned = corpus.word_grammars[word].opposites(key)
        negated += [(word, numbers[other]) for other in plain if other in numbers]
        opposed += [(word, numbers[other]) for other in turned if other in numbers]
    return of_list(negated), of_list(opposed)


def grouped(corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """The pairs that share a group in a dictionary of synonyms, and those that share all theirs."""
    groups = [
        ((grammar, own), word)
        for word, grammar in enumerate(corpus.word_grammars)
        if (own := grammar.synonym_groups(corpus.vocabulary.texts[word]))
    ]
    singly = (((grammar, group), word) for (grammar, own), word in groups for group in own)
    return sharing(singly), sharing(groups)


class Difference(NamedTuple):
    """How the two terms of each pair differ."""

    # For 'stable angina' and 'unstable angina', (stable, unstable). Unless `swapped`, the terms.
    cores: np.ndarray
    swapped: np.ndarray  # they are the same but for one word each
    nested: np.ndarray  # one has all the words of the other
    overlapping: np.ndarray  # they share some words, and differ in more than a pair
    added: np.ndarray  # the one word that makes a nested pair differ, or -1
    crossed: np.ndarray  # if each has just two words of its own, four columns of those; or -1


class Parts:
    """The words within each term, without their order and without an "of" between them."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        keys = vocabulary.keys
        links = words_of(languages.grammars(vocabulary.languages), WordClass.GENITIVE) | {""}
        self.size = len(keys)
        self.bags: dict[int, tuple[int, ...]] = {}  # of the terms that have several parts
        self.linked = np.zeros(self.size, bool)
        self._table = np.full((self.size, MOST_PARTS), -1, np.int32)
        self._table[:, 0] = np.arange(self.size)
        rests: dict[str, int] = {}  # what is not a word is numbered after the words
        for term, parts in enumerate(vocabulary.parts):
            if not 1 < len(parts) <= MOST_PARTS:
                continue
            bag = [part for part in parts if part >= 0]
            if len(bag) < len(parts):
                rest = keys[term].lower()
                for part in bag:
                    rest = rest.replace(keys[part].lower(), "", 1)
                self.linked[term] = rest in links
                if rest not in links:
                    bag.append(rests.setdefault(rest, self.size + len(rests)))
            self.bags[term] = tuple(sorted(bag))
            self._table[term, : len(bag)] = bag
        self.lengths = (self._table >= 0).sum(axis=1)

    def swaps(self) -> np.ndarray:
        """The pairs of terms that are the same but for one part."""
        return sharing(
            (bag[:place] + bag[place + 1 :], term)
            for term, bag in self.bags.items()
            for place in range(len(bag))
        )

    def substituted(self, pairs: np.ndarray) -> np.ndarray:
        """The pairs of terms that are the same but for one of these pairs of words."""
        terms, others = {bag: term for term, bag in self.bags.items()}, defaultdict(list)
        for a, b in zip(*(side.tolist() for side in decode(pairs)), strict=True):
            others[b].append(a)  # the rarer word is in fewer terms
        found = (
            (term, terms.get(tuple(sorted((*bag[:place], other, *bag[place + 1 :]))), term))
            for term, bag in self.bags.items()
            for place, part in enumerate(bag)
            for other in others.get(part, ())
        )
        return of_list([pair for pair in found if pair[0] != pair[1]])

    def compare(self, pairs: np.ndarray) -> Difference:
        """How the terms of these pairs differ."""
        a, b = decode(pairs)
        cores, (swapped, nested, overlapping) = pairs.copy(), np.zeros((3, len(pairs)), bool)
        rows = np.flatnonzero(self.lengths[a] + self.lengths[b] > 2)
        left, right = self._table[a[rows]], self._table[b[rows]]
        own_left, own_right = left >= 0, right >= 0
        for place in range(MOST_PARTS):
            own_left &= left != right[:, place, None]
            own_right &= right != left[:, place, None]
        lefts, rights = own_left.sum(axis=1), own_right.sum(axis=1)
        x, y = (left * own_left).sum(axis=1), (right * own_right).sum(axis=1)
        one = (lefts == 1) & (rights == 1) & (x < self.size) & (y < self.size)
        swapped[rows], cores[rows[one]] = one, encode(x[one], y[one])
        nested[rows] = (lefts == 0) | (rights == 0)
        overlapping[rows] = ~one & (lefts < self.lengths[a[rows]])
        added, crossed = np.full(len(pairs), -1), np.full((len(pairs), 4), -1)
        extra = (lefts + rights == 1) & (x + y < self.size)
        added[rows[extra]] = (x + y)[extra]
        two = (lefts == 2) & (rights == 2)
        sides = (left[two][own_left[two]], right[two][own_right[two]])
        crossed[rows[two]] = np.hstack([side.reshape(-1, 2) for side in sides])
        crossed[crossed.max(axis=1) >= self.size] = -1
        return Difference(cores, swapped, nested, overlapping, added, crossed)

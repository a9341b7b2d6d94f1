"""All that the measures can draw on, each part made when a measure first asks for it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, NoReturn

import numpy as np
from scipy import sparse

from kg_thesaurus.errors import KgtError
from kg_thesaurus.measures import association, cooccurrence
from kg_thesaurus.measures.counts import Counts
from kg_thesaurus.measures.occurrences import Text, Uses, incidence, occurrences
from kg_thesaurus.measures.rows import Combine, cells, shared
from kg_thesaurus.measures.space import Space


class UnavailableError(KgtError):
    """The thesaurus lacks what a measure needs."""


class Triples(NamedTuple):
    """Dependencies between words of the corpus, with their counts."""

    heads: np.ndarray
    relations: np.ndarray
    dependents: np.ndarray
    counts: np.ndarray


class Ancestry(NamedTuple):
    """Where words stand in a taxonomy."""

    links: sparse.csr_array  # words by concepts: 1 + the fewest links up to each ancestor
    depths: np.ndarray  # by concept; 1 at a root


def _lacking(need: str) -> Callable[..., NoReturn]:
    def fail(*_: object) -> NoReturn:
        raise UnavailableError(f"needs {need}")

    return fail


@dataclass
class Evidence:
    """The counts and vectors of one thesaurus, as the measures read them.

    It has the counts of a word group, the text of a corpus, or both. Words are numbered as in
    `group` if there is one, and otherwise as in `text`. Asking for a part that it lacks raises
    UnavailableError.
    """

    group: Counts | None = None
    text: Text | None = None
    first_sentences: np.ndarray | None = None  # of each document, and the end
    rows: np.ndarray | None = None  # with both a group and a text: each word's row there, or -1
    load_space: Callable[[], Space] = field(default=_lacking("a corpus"))
    load_triples: Callable[[], Triples] = field(default=_lacking("`kgt sync dependencies`"))
    load_ancestry: Callable[[np.ndarray], Ancestry] = field(default=_lacking("`kgt sync taxonomy`"))
    uses: Uses | None = None  # if given, documents also hold the words inside longer terms
    alpha: float = 2.0  # of `ck`

    @cached_property
    def corpus(self) -> Text:
        """The corpus's tokens."""
        return self.text if self.text else _lacking("a corpus")()

    @cached_property
    def space(self) -> Space:
        """The words' vectors."""
        return self.load_space()

    @cached_property
    def triples(self) -> Triples:
        """The dependencies between words."""
        return self.load_triples()

    @cached_property
    def by_sentence(self) -> sparse.csr_array:
        """Sentences by words: occurrences."""
        return sparse.csr_array(self._in_sentences.T)

    @cached_property
    def _in_sentences(self) -> sparse.csr_array:
        return incidence(self.corpus.tokens, self.corpus.size, self.corpus.sentences)

    @cached_property
    def sentences_of(self) -> sparse.csr_array:
        """Words by sentences: 1 where the word is."""
        return self._in_sentences.sign()

    @cached_property
    def documents_of(self) -> sparse.csr_array:
        """Words by documents: occurrences."""
        text = self.uses or self.corpus
        return incidence(text.tokens, text.size, text.sentences[self.first_sentences])

    @cached_property
    def idf(self) -> np.ndarray:
        """Each word's inverse document frequency, ln(documents / documents with the word)."""
        holding = np.diff(self.documents_of.indptr)
        return np.log(self.documents_of.shape[1] / np.maximum(holding, 1))

    @cached_property
    def sums(self) -> np.ndarray:
        """S(a) for each word: the sum of n(a, b) over all other words."""
        return self.group.pairs.sum(axis=1) if self.group else self._margins[0]

    @cached_property
    def _margins(self) -> np.ndarray:
        return cooccurrence.margins(self.corpus)

    @cached_property
    def singles(self) -> np.ndarray:
        """n(a) for each word: the documents or sentences that hold it."""
        return self.group.singles if self.group else self._margins[1]

    @property
    def total(self) -> float:
        """N: the number of the group's documents, or of the corpus's sentences."""
        return self.group.total if self.group else len(self.corpus.sentences) - 1

    def both(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """n(a, b): in the group's documents or, for a whole corpus, in its sentences."""
        if self.group:
            return cells(self.group.pairs, a, b)
        if len(a) == 1:  # not worth an index of the whole corpus
            common = np.intersect1d(self.sentences_with(a[0]), self.sentences_with(b[0]))
            return (a != b) * float(len(common))
        return shared(self.sentences_of, a, b, Combine.PRODUCT) * (a != b)

    def sentences_with(self, word: int) -> np.ndarray:
        """The numbers of the sentences that hold a word, in order."""
        return np.unique(occurrences(self.corpus, word, word + 1)[2])

    def expectation(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """E for each pair: the n(a, b) that chance alone would give."""
        return association.expected(self.sums[a], self.sums[b], self.sums.sum())

    def cooccurring(self, words: np.ndarray) -> sparse.csr_array:
        """f(x | w) for these rows of the corpus: how often x is in a sentence with w."""
        counts = self.sentences_of[words] @ self.by_sentence
        counts.data[counts.indices == np.repeat(words, np.diff(counts.indptr))] = 0
        counts.eliminate_zeros()
        return counts
